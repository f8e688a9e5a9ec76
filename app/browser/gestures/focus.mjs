// Keeps the keyboard's position when the focused control is removed or hidden.
import {all, element, on} from "cutter/dom.mjs"

const MAX_HISTORY_LENGTH = 20
const CONTROLS = ".primary, input, summary, button"
let history = [] // the controls that had the focus, oldest first, each with its region
let fallback = null // what was focused for want of anything better, until the next input

const isFocusable = (control) => control.checkVisibility() && !control.disabled

export function watchFocus() {
  on(document, "focusin", ({target}) => {
    const entry = {control: target, region: target.closest("[data-region]")}
    history = [...history.slice(-MAX_HISTORY_LENGTH), entry]
  })
  for (const type of /** @type {const} */ (["keydown", "pointerdown"]))
    on(document, type, () => (fallback = null), {capture: true})
}

/**
 * If the focused control has gone, focuses the first control of its region, or else a region that
 * has just opened, or else the latest control that had the focus before.
 */
export function restoreFocus(openedRegions) {
  const [latest, active] = [history.at(-1), document.activeElement]
  if (!latest || !document.hasFocus()) return
  const isLost = [document.body, latest.control].includes(active) && !isFocusable(latest.control)
  if (!isLost && active !== fallback) return
  for (const region of openedRegions) if (region.tabIndex < 0) region.tabIndex = -1
  const neighbours = isLost && latest.region ? all(CONTROLS, latest.region) : []
  const successor = [...neighbours, ...openedRegions].find(isFocusable)
  const earlier = [...history.map(({control}) => control).reverse(), element("step")]
  fallback = successor ? null : earlier.find(isFocusable)
  ;(successor ?? fallback)?.focus({preventScroll: true})
}
