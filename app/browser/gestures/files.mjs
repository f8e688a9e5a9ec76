// Typed text and files on their way in; files and pictures on their way out.
import {element, on} from "cutter/dom.mjs"
import {markSent} from "cutter/drafts.mjs"
import {copy} from "cutter/gestures/clipboard.mjs"
import {base64, tookHomework, watchHomework} from "cutter/gestures/homework.mjs"
import {saveFile} from "cutter/hosts/frame.mjs"
import {picture} from "cutter/paint/picture.mjs"
import {address} from "cutter/place.mjs"
import {now, watch} from "cutter/store.mjs"
import {send, sendWithFile} from "cutter/wire.mjs"

const MOST_BYTES = Number(element("app").dataset.mostBytes)

export function watchFiles(stage) {
  const useTyped = () => {
    markSent(element("typed"))
    upload(new File([element("typed").value], ""))
  }
  on(document, "click", ({target}) => {
    const button = target.closest("button")
    if (!button) return
    if (button.id === "use-typed") useTyped()
    if (button.id === "choose-file") element("file").click()
    if (button.dataset.copy) copy(element(button.dataset.copy).textContent, button)
    if (button.id === "copy-link") copy(link(button.dataset), button)
    if (button.dataset.picture) savePicture(stage, button.dataset, button.value)
  })
  on(document, "keydown", ({target, key, ctrlKey, metaKey}) => {
    if (target.id === "typed" && key === "Enter" && (ctrlKey || metaKey)) useTyped()
  })
  on(document, "change", ({target}) => {
    if (target.id !== "file" || !target.files.length) return
    take([...target.files])
    target.value = "" // so that the same file, once mended, can be opened again
  })
  on(
    document,
    "dragover",
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  )
  on(document, "drop", (event) => {
    if (!event.dataTransfer.files.length) return
    event.preventDefault()
    take([...event.dataTransfer.files])
  })
  watchHomework()
  watch(["file"], () => saveFile(now.file.name, new Blob([now.file.text])))
}

async function take(files) {
  if (!(await tookHomework(files))) await upload(files[0])
}

async function upload(file) {
  // Of a file that is too large only the size is sent, and Python words the refusal.
  const content = file.size && file.size <= MOST_BYTES ? await base64(file) : ""
  sendWithFile("load", {size: String(file.size), name: file.name}, content)
}

function link({base = "", query = "", fragment = ""}) {
  return (base || location.origin + location.pathname) + address(query) + fragment
}

async function savePicture(stage, {picture: kind = "", title = ""}, format) {
  if (kind === "heat-map") await send("heat_map")
  saveFile(`${kind}.${format}`, await picture(stage, kind, format, title))
}
