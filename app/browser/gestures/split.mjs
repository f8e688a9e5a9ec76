// Dragging the gaps between the panes. Each holds until the panes are arranged another way.
import {all, element, on} from "cutter/dom.mjs"
import {now, watch} from "cutter/store.mjs"

const NARROWEST = 200 // pixels
const STRIDES = {ArrowLeft: -24, ArrowRight: 24}

export function watchSplits() {
  const stage = document.querySelector("main")
  for (const gap of all("[data-split]")) {
    const pane = element(gap.dataset.split)
    const isAfter = pane.id === "side"

    function moveTo(x) {
      const {left, right} = pane.getBoundingClientRect()
      const others = all(".card").filter((card) => card !== pane && card.offsetWidth)
      const fixed = !isAfter && others.length > 1 ? element("side").offsetWidth : NARROWEST
      const room = stage.clientWidth - 2 * Number.parseFloat(getComputedStyle(stage).paddingLeft)
      const most = room - 24 - NARROWEST - (others.length > 1 ? fixed : 0)
      const width = Math.max(NARROWEST, Math.min(most, isAfter ? right - x : x - left))
      const share = (100 * width) / room
      stage.style.setProperty(`--${pane.id}`, `${share}%`)
      gap.ariaValueNow = share.toFixed(0)
    }

    on(gap, "pointerdown", (event) => {
      event.preventDefault()
      gap.setPointerCapture(event.pointerId)
    })
    on(
      gap,
      "pointermove",
      (event) =>
        gap.hasPointerCapture(event.pointerId) &&
        moveTo(event.clientX + (isAfter ? 1 : -1) * (gap.offsetWidth / 2)),
    )
    on(gap, "dblclick", () => stage.style.removeProperty(`--${pane.id}`))
    on(gap, "keydown", (event) => {
      if (!(event.key in STRIDES)) return
      event.stopPropagation()
      moveTo(pane.getBoundingClientRect()[isAfter ? "left" : "right"] + STRIDES[event.key])
    })
  }
  let arrangement = ""
  watch(["layout"], () => {
    const {away, room, second} = now.layout
    if (arrangement && arrangement !== String([away, room, second])) stage.removeAttribute("style")
    arrangement = String([away, room, second])
  })
}
