// Passes on the controls and forms that Python rendered. Each names its action.
import {all, on} from "cutter/dom.mjs"
import {send} from "cutter/wire.mjs"

export function watchControls() {
  on(document, "click", ({target, detail}) => {
    for (const menu of all("details.menu[open]")) {
      if (!menu.contains(target) || target.closest("button:not([data-zoom])")) menu.open = false
    }
    const button = /** @type {HTMLButtonElement} */ (target.closest("button[data-action]"))
    if (detail > 1 && button && "once" in button.dataset) return // half of a double click
    if (button) send(button.dataset.action, button.name ? {[button.name]: button.value} : {})
  })
  on(document, "submit", (event) => {
    if (!event.target.dataset.action) return
    event.preventDefault()
    send(
      event.target.dataset.action,
      Object.fromEntries(new FormData(event.target.closest("form"))),
    )
  })
  for (const type of /** @type {const} */ (["change", "input"])) {
    on(document, type, ({target}) => {
      if (!target.dataset.action || "live" in target.dataset !== (type === "input")) return
      const value = target.type === "checkbox" ? String(target.checked) : target.value
      send(target.dataset.action, {[target.name]: value})
    })
  }
}
