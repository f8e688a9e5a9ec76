// The parts of the picture that only the browser knows, as parameters of the address. With them, a
// fresh page at the same address paints the same plots.
import {freshAnnotations} from "cutter/cut.mjs"
import {SMALLEST_TYPE} from "cutter/paint/leaves.mjs"
import {setViewParameters, showAddressSoon} from "cutter/place.mjs"
import {now, update, watch} from "cutter/store.mjs"

const initial = new URLSearchParams(location.search)
const parseNumbers = (name) => initial.get(name)?.split("_").map(Number) ?? []

/** Restores the view from the address, once the first tree is shown, and keeps it there. */
export function watchViewParameters(stage) {
  const zooms = [stage.tree.zoom, stage.scatter.zoom]
  stage.scatter.restoreBounds(parseNumbers("bounds"))
  update({stepping: initial.has("highlight"), viewport: now.viewport + 1})
  zooms.forEach((zoom, index) => zoom.restore(parseNumbers("zoom").slice(4 * index, 4 * index + 4)))

  setViewParameters((query) => {
    // A search zooms by itself unless the address has a zoom, so it is then always written.
    const hasZoom = zooms.some(({zoomed}) => zoomed) || new URLSearchParams(query).has("find")
    return {
      highlight: now.stepping && now.future && now.step > 0 ? [1] : null,
      bounds: stage.scatter.frozenBounds,
      zoom: hasZoom ? zooms.flatMap(({numbers}) => numbers) : null,
    }
  })
  watch(["stepping"], showAddressSoon)
  watchSearch(stage)
}

/** Zooms, if that is what it takes for a newly found observation's name to be read. */
function watchSearch(stage) {
  let previous = initial.has("zoom") ? null : ""
  watch(["annotations"], () => {
    const {found} = freshAnnotations(now)
    if (!found) return
    const isNew = previous !== null && String(found) !== previous
    previous = String(found)
    const leaves = stage.shown.find((picture) => picture !== stage.scatter)
    if (!(isNew && found.length && leaves)) return
    const position = now.scene.start[found[0]]
    const isInView = position >= leaves.first && position <= leaves.last
    if (leaves.spacing < SMALLEST_TYPE || !isInView) leaves.zoomToNames(position)
  })
}
