// What a sandboxed frame, as in a course site, does not allow: downloads, forms and an origin.
import {element, on} from "cutter/dom.mjs"
import {copy} from "cutter/gestures/clipboard.mjs"

const REVOKE_DELAY = 60_000 // ms
const root = document.documentElement
let savedText = ""

/**
 * Returns "allowed", "blocked" or "unknown" for a sandbox token. A frame's attributes can be read
 * only from its parent's origin, and a browser does not report that it has blocked a download.
 */
function getPermission(token) {
  for (let view = /** @type {Window} */ (window); view !== view.parent; view = view.parent) {
    const frame = /** @type {HTMLIFrameElement} */ (view.frameElement)
    if (!frame) return "unknown"
    if (frame.hasAttribute("sandbox") && !frame.sandbox.contains(token)) return "blocked"
  }
  return "allowed"
}

/** Records the frame's permissions on the root element, from which the stylesheet picks words. */
export function watchFrame() {
  root.dataset.downloads = getPermission("allow-downloads")
  if (window.origin === "null" && location.protocol.startsWith("http")) {
    root.classList.add("opaque-origin")
    element("own-address").textContent = location.href
  }
  on(element("copy-file"), "click", () => copy(savedText, element("copy-file")))
  on(element("close-download"), "click", () => (element("download").hidden = true))
  if (getPermission("allow-forms") !== "allowed") on(document, "click", dispatchSubmit)
}

/** Without `allow-forms` a browser fires no submit event, even for a form that a script handles. */
function dispatchSubmit(event) {
  const submitter = event.target.closest("button")
  if (submitter?.type !== "submit" || !submitter.form || event.defaultPrevented) return
  event.preventDefault()
  const {form} = submitter
  if (!form.reportValidity()) return
  const submit = new SubmitEvent("submit", {bubbles: true, cancelable: true, submitter})
  if (form.dispatchEvent(submit) && form.method === "dialog")
    form.closest("dialog").close(submitter.value)
}

/** Starts a download. If the frame may block it, the page says so and offers the file's text. */
export async function saveFile(name, blob) {
  const anchor = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  })
  anchor.click()
  setTimeout(() => URL.revokeObjectURL(anchor.href), REVOKE_DELAY)
  if (root.dataset.downloads === "allowed") return
  savedText = name.endsWith(".png") ? "" : await blob.text()
  element("download-name").textContent = name
  element("download").classList.toggle("has-text", Boolean(savedText))
  element("download").hidden = false
}
