// The keyboard's pointer. On a focused plot, ↓ and ↑ visit its leaves and joins, and Enter clicks.
import {on} from "cutter/dom.mjs"
import {click, point} from "cutter/gestures/pointer.mjs"
import {now, update} from "cutter/store.mjs"

const PANS = {ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60]}
const STRIDES = {ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10}
const ZOOMS = {"+": 2, "=": 2, "-": 0.5}

/** `shown` gives the picture that is in the card, unless that is put away. */
export function watchCursor(card, shown) {
  const surface = card.querySelector(".surface")
  on(surface, "blur", () => update({hover: null}))
  on(surface, "keydown", (event) => {
    const [{key, shiftKey}, picture] = [event, shown()]
    if (!picture || event.ctrlKey || event.metaKey) return
    if (shiftKey && key in PANS) picture.zoom.drag(...picture.turned(PANS[key]))
    else if (key in STRIDES) move(picture, STRIDES[key])
    else if (key in ZOOMS) picture.zoom.scale(ZOOMS[key])
    else if (key === "Enter") click(now.hover)
    else return
    event.preventDefault()
    event.stopPropagation()
  })
}

function move(picture, stride) {
  const stops = picture.stops()
  const at = stops.indexOf(now.hover)
  const id = stops.at((at < 0 ? Math.min(0, stride) : at + stride) % stops.length)
  const [[x, y], [left, top]] = [picture.position(id), picture.plot.corner]
  point(id, left + x, top + y)
}
