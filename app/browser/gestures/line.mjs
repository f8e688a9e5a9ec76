// Dragging the cut line, by a band of the page that lies over it. Nothing is sent until release.
import {roundTo} from "cutter/cut.mjs"
import {element, on} from "cutter/dom.mjs"
import {commit, moveToHeight} from "cutter/gestures/moves.mjs"
import {now, update} from "cutter/store.mjs"

const STRIDES = {ArrowUp: -4, ArrowDown: 4, PageUp: -40, PageDown: 40}
const SIDEWAYS_STRIDES = {...STRIDES, ArrowLeft: -4, ArrowRight: 4} // the root is at the left

export function watchLine(tree) {
  const band = element("line")
  const pixelOf = (event) => tree.locate(event)[1]
  let grip = 0 // how far from the line it was grabbed, so that it does not jump

  function moveToPixel(y) {
    // No more digits than a pixel can mean, so the height shown is exactly the height cut at.
    const {offset, factor} = now.scene.shown
    const exponent = Math.floor(
      Math.log10(Math.abs((tree.up.value(y) - tree.up.value(y + 1)) * factor)),
    )
    const height = Math.min(tree.ceiling, Math.max(0, tree.up.value(y)))
    const rounded = (roundTo(exponent, offset + factor * height) - offset) / factor
    moveToHeight(Math.max(0, Number(rounded.toPrecision(13))))
  }

  on(band, "pointerdown", (event) => {
    if (event.button !== 0) return
    event.stopPropagation()
    event.preventDefault()
    band.setPointerCapture(event.pointerId)
    grip = pixelOf(event) - tree.lineY
    update({dragging: true, playing: false, future: true})
  })
  on(band, "pointermove", (event) => {
    if (!now.dragging) return
    event.stopPropagation()
    moveToPixel(pixelOf(event) - grip)
  })
  on(band, "lostpointercapture", () => {
    update({dragging: false})
    commit()
  })
  function moveByKey(event, strides) {
    if (!(event.key in strides) || now.scene.hidesMerges || !tree.plot.isShown) return
    event.preventDefault()
    event.stopPropagation()
    moveToPixel(tree.lineY + strides[event.key])
    commit()
  }
  on(band, "keydown", (event) => moveByKey(event, tree.isSideways ? SIDEWAYS_STRIDES : STRIDES))
  on(document, "keydown", (event) => {
    // These keys move the line from anywhere that has no other use for them.
    const scrolls = document.documentElement.scrollHeight > innerHeight
    if (!scrolls && !event.target.closest("input, select, textarea, #panel, dialog"))
      moveByKey(event, STRIDES)
  })
}
