// Hovering, picking, zooming and panning, on either plot.
import {buttonOf, element, on} from "cutter/dom.mjs"
import {SMALLEST_TYPE} from "cutter/paint/leaves.mjs"
import {update} from "cutter/store.mjs"
import {sendAboutScene} from "cutter/wire.mjs"

/** Light a join or an observation, with its tooltip at a place in the window. */
export function point(id, x, y, feature = null) {
  update({hover: id, hoverFeature: feature})
  const tooltip = element("tooltip")
  const left = Math.min(x + 14, innerWidth - tooltip.offsetWidth - 8)
  tooltip.style.translate = `${Math.max(8, left)}px ${y - tooltip.offsetHeight - 14}px`
}

export function click(id) {
  if (id !== null && element("mode").firstElementChild) sendAboutScene("pick", {id: String(id)})
}

/** `shown` gives the picture that is in the card, unless that is put away. */
export function watchPointer(card, shown, tree) {
  const surface = card.querySelector(".plot")
  let [pressed, held] = [null, null]
  const place = (event) => shown().plot.locate(event)
  const listen = (type, listener, options) =>
    on(surface, type, (event) => shown() && listener(event), options)

  function hover(event) {
    const [x, y] = place(event)
    point(shown().pick(x, y), event.clientX, event.clientY, shown().featureAt?.(x))
  }

  listen("pointerdown", (event) => (pressed = event), {capture: true})
  listen("pointerdown", (event) => {
    hover(event)
    if (!shown().zoom.zoomed || event.button !== 0) return
    held = event
    surface.setPointerCapture(event.pointerId)
  })
  listen("pointermove", (event) => {
    if (!held) return hover(event)
    update({hover: null})
    shown().zoom.drag(
      ...shown().turned([event.clientX - held.clientX, event.clientY - held.clientY]),
    )
    held = event
  })
  listen("click", (event) => {
    const still = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 5
    if (still) click(shown().pick(...place(event)))
  })
  listen("lostpointercapture", () => (held = null))
  listen("pointerleave", ({pointerType}) => pointerType === "mouse" && update({hover: null}))
  listen("pointercancel", () => update({hover: null})) // the finger is scrolling the page
  listen("wheel", (event) => turnWheel(event, shown(), tree), {passive: false})
  on(card, "click", (event) => {
    const [wish, zoom] = [buttonOf(event)?.dataset.zoom, shown()?.zoom]
    if (!wish || !zoom) return
    if (wish === "names") return tree.zoomToNames()
    if (wish === "reset") zoom.reset()
    zoom.scale(
      {in: 2, out: 0.5, taller: 2, reset: 1}[wish],
      undefined,
      undefined,
      wish === "taller",
    )
  })
}

function turnWheel(event, picture, tree) {
  // Where the page scrolls, or lies within another, the wheel is the page's unless it is a pinch.
  const scrolls = document.documentElement.scrollHeight > innerHeight || window !== parent
  if (scrolls && !event.ctrlKey && !picture.zoom.zoomed) return
  event.preventDefault()
  const pixels = (event.deltaY || event.deltaX) * (event.deltaMode ? 30 : 1)
  const turn = Math.max(-300, Math.min(300, pixels))
  const {zoom} = picture
  const [x, y] = picture.locate(event)
  const isOnAxis = picture === tree && (tree.isSideways ? x > tree.width : x < 0)
  // Once its names can be read, a sideways tree or a heat map scrolls like any list.
  const isList = picture.isSideways && zoom.x.span < 1 && picture.spacing >= 1.5 * SMALLEST_TYPE
  if (isList && !(event.ctrlKey || event.shiftKey || isOnAxis)) zoom.drag(-turn, 0)
  else zoom.scale(1.003 ** -turn, Math.max(0, x), y, isOnAxis || event.shiftKey)
}
