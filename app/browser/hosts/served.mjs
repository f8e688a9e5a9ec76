// Connecting to a Panel server, once the first tree is on screen.
import {watchServer} from "cutter/recovery.mjs"

/** Resolves to the channel that Panel's component brings. */
export async function servedChannel(carried, painted) {
  watchServer(socketClosed())
  if (document.readyState === "loading")
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve))
  const later = /** @type {HTMLTemplateElement} */ (document.getElementById("later"))
  const scripts = [...later.content.querySelectorAll("script")]
  for (const {src} of scripts.filter((script) => script.src)) {
    const link = {rel: "preload", as: "script", href: src}
    document.head.append(Object.assign(document.createElement("link"), link))
  }
  await painted
  for (const script of scripts) await run(script)
  return carried
}

function run(inert) {
  const script = document.createElement("script")
  for (const {name, value} of inert.attributes) script.setAttribute(name, value)
  script.text = inert.text
  return new Promise((resolve) => {
    script.onload = script.onerror = resolve
    document.body.append(script)
    if (!script.src) resolve(null)
  })
}

/** Bokeh's own report of a lost connection stops for good after any attempt to leave the page. */
function socketClosed() {
  return new Promise((resolve) => {
    window.WebSocket = class extends WebSocket {
      constructor(url, protocols) {
        super(url, protocols)
        this.addEventListener("close", resolve)
        addEventListener("pageshow", () => this.readyState > WebSocket.OPEN && resolve(null))
      }
    }
  })
}
