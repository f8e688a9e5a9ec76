// Answers, and the files of assignments and records, on their way in. Python reads and checks them.
import {element, on} from "cutter/dom.mjs"
import {newName} from "cutter/tabs.mjs"
import {send, sendWithFile} from "cutter/wire.mjs"

const MOST_BYTES = 200_000 // as in homework/documents.py
const MOST_IN_ALL = Number(element("app").dataset.mostBytes)
const CHOOSERS = {"choose-homework": "homework-file", "choose-records": "records"}

const pageId = newName()

export function watchHomework() {
  on(document, "input", ({target}) => "answer" in target.dataset && sendAnswer(target))
  on(document, "click", ({target}) => {
    const chooser = CHOOSERS[target.closest("button")?.id]
    if (chooser) element(chooser).click()
  })
  on(document, "change", ({target}) => {
    if (!Object.values(CHOOSERS).includes(target.id) || !target.files.length) return
    if (target.id === "records") mark([...target.files])
    else open(target.files[0])
    target.value = ""
  })
}

/** The attempt's id and the time let Python merge this answer with those from other tabs. */
function sendAnswer(field) {
  const form = field.closest("[data-assignment]")
  const {assignment, attempt, modified} = form.dataset
  send("write", {
    [field.name]: field.value,
    assignment,
    attempt: attempt || `${pageId}-${form.id}`,
    time: String(Math.max(Date.now(), Number(modified) + 1)), // the clock may have been set back
  })
}

/** Takes the files if they are homework, and not data. Resolves to whether it did. */
export async function tookHomework(files) {
  const isMarking = Boolean(document.getElementById("records"))
  if (!isMarking && !(await Promise.all(files.map(isHomework))).includes(true)) return false
  await (isMarking || files.length > 1 ? mark(files) : open(files[0]))
  return true
}

/** A file as base64. */
export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(blob.size ? String(reader.result).split(",").at(-1) : ""),
      onerror: reject,
    })
    reader.readAsDataURL(blob)
  })
}

const start = (file) => file.slice(0, MOST_BYTES + 1) // one more gets it refused
const content = (file) => base64(start(file)).catch(() => "") // a folder cannot be read

async function isHomework(file) {
  if (/\.(assignment|record)\.json$/.test(file.name)) return true
  const text = await start(file)
    .text()
    .catch(() => "")
  return /^\s*\{/.test(text) && text.includes('"dendrogram-cutter"')
}

async function open(file) {
  sendWithFile("open_assignment", {name: file.name}, await content(file))
}

async function mark(files) {
  const named = await Promise.all(files.map(async (file) => [file.name, await content(file)]))
  const all = new Blob([JSON.stringify(named)])
  const fields = {count: String(files.length), size: String(all.size)}
  sendWithFile("mark_files", fields, all.size <= MOST_IN_ALL ? await base64(all) : "")
}
