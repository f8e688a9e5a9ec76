// Adding and dragging points. The point follows the pointer here, and the tree follows from Python.
import {roundTo} from "cutter/cut.mjs"
import {all, element, on} from "cutter/dom.mjs"
import {now, update} from "cutter/store.mjs"
import {send} from "cutter/wire.mjs"

const STILL = 5 // pixels; a pointer that moves less has not moved
const EDGE = 8 // pixels that a point keeps from the frame's edge
const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=range])" // have their own undo

export function watchEdits(scatter) {
  const {plot} = scatter
  const surface = element("scatter").querySelector(".plot")
  const listen = (type, listener) => on(surface, type, listener, {capture: true})
  let [grabbed, pressed, inFlight, owed] = [null, null, null, false]

  /** Round numbers, about a hundredth of the plot apart, so that the result can be done by hand. */
  function place(event) {
    const [x, y] = plot.locate(event)
    const rounded = (axis, pixel, size) => {
      const exponent = Math.round(Math.log10(Math.abs(axis.unit) * plot.width) - 2)
      return roundTo(exponent, axis.value(Math.max(EDGE, Math.min(size - EDGE, pixel))))
    }
    return {
      x: rounded(plot.x, x, plot.width),
      y: now.points.flat ? 0 : rounded(plot.y, y, plot.height),
    }
  }

  /** A drag straight up or across leaves the other coordinate exactly as it was. */
  function dragged(event) {
    const {x, y} = place(event)
    const isLevel = Math.abs(event.clientY - pressed.clientY) < STILL
    const isUpright = Math.abs(event.clientX - pressed.clientX) < STILL
    return {row: grabbed.row, x: isUpright ? grabbed.x : x, y: isLevel ? grabbed.y : y}
  }

  // One move is in flight at a time, so a slow tree never builds up a queue.
  function sendMove() {
    const {row, x, y} = now.held
    const move = {row: String(row), x: String(x), y: String(y), first: String(grabbed.first)}
    const mine = send("move_point", move).then(() => {
      if (inFlight !== mine) return
      inFlight = null
      if (owed) sendMove()
      else if (!grabbed) update({held: null}) // if the move was refused, the point goes back
    })
    ;[grabbed.first, inFlight, owed] = [false, mine, false]
  }

  listen("pointerdown", (event) => {
    pressed = event
    const row =
      now.points.editing && event.button === 0 ? scatter.pick(...plot.locate(event)) : null
    if (row === null) return
    event.stopPropagation()
    surface.setPointerCapture(event.pointerId)
    grabbed = {row, first: true, x: scatter.x[row], y: scatter.y[row]}
  })
  const moved = (event) =>
    Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) >= STILL
  listen("pointermove", (event) => {
    if (!grabbed || (grabbed.first && !moved(event))) return
    event.stopPropagation()
    update({held: dragged(event), hover: null})
    if (inFlight && !grabbed.first) owed = true
    else sendMove()
  })
  listen("lostpointercapture", () => {
    if (owed) sendMove()
    grabbed = null
    if (!inFlight) update({held: null})
  })
  listen("click", (event) => {
    if (!now.points.editing || event.detail > 1 || moved(event)) return
    if (scatter.pick(...plot.locate(event)) !== null) return
    const {x, y} = place(event)
    send("add_point", {x: String(x), y: String(y)})
  })
  on(document, "keydown", ({key, target}) => {
    if (target.matches("input, textarea")) return
    if (key === "Delete" || key === "Backspace") element("delete-point")?.click()
  })
  on(document, "keydown", (event) => {
    const {key, ctrlKey, metaKey, shiftKey, altKey, target} = event
    if (!(ctrlKey || metaKey) || altKey || target.matches(TEXT_FIELDS)) return
    const action = {z: shiftKey ? "redo" : "undo", y: "redo"}[key.toLowerCase()]
    const [button] = all(`button[data-action=${action}]`)
    if (!button || target.closest("dialog")) return
    event.preventDefault()
    button.click()
  })
}
