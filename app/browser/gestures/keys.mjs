// The keys that work from anywhere on the page.
import {all, element, on} from "cutter/dom.mjs"
import {goTo} from "cutter/gestures/transport.mjs"
import {now} from "cutter/store.mjs"

const KEYS = {
  ArrowRight: () => element("step").click(),
  ArrowLeft: () => element("back").click(),
  Home: () => element("restart").click(),
  End: () => goTo(now.scene.n - 1),
  " ": () => element("play").click(),
  "/": () => element("find")?.focus(),
  "?": () => element("show-keys").click(),
}

/** What Esc closes: the first of these that is there. */
const CLOSERS = [
  ".menu[open] summary",
  "[data-action=dismiss]",
  "#mode button[name=mode]:not([data-reveals])",
  "#close-tab",
]

export function watchKeys() {
  // A control that was clicked keeps the focus, but its user expects the keys to go on stepping.
  // One that was reached with Tab keeps its own keys.
  let tabbed = true
  on(document, "pointerdown", () => (tabbed = false), {capture: true})
  on(document, "keydown", (event) => {
    const {key, target} = event
    if (key === "Tab") tabbed = true
    if (element("keys").open) return
    if (key === "Escape") CLOSERS.flatMap((each) => all(each))[0]?.click()
    if (!(key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return
    const typing = target.matches("textarea, input:not([type=checkbox], [type=range])")
    const ownKey = target.matches(
      key === " " ? "button, select, summary, [type=checkbox]" : "select, [type=range], .scroller",
    )
    if (typing || (ownKey && tabbed)) return
    event.preventDefault()
    if (ownKey) target.blur()
    KEYS[key]()
  })
}
