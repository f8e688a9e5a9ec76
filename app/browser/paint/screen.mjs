// Keeps the stage on screen up to date, along with the parts of the page that lie over it.
import {element} from "cutter/dom.mjs"
import {getMinTreeHeight} from "cutter/paint/dendrogram.mjs"
import {SMALLEST_TYPE} from "cutter/paint/leaves.mjs"
import {Plot} from "cutter/paint/plot.mjs"
import {GEOMETRY_KEYS, Stage} from "cutter/paint/stage.mjs"
import {classKey} from "cutter/paint/theme.mjs"
import {showAddressSoon} from "cutter/place.mjs"
import {now, update, watch} from "cutter/store.mjs"

const PAINT_KEYS = ["step", "height", "future", "stepping", "hover", "hoverFeature", "annotations"]

/** The plots as they were before any painting, from which pictures are made. */
export const pristine = {json: null}

export async function showStage() {
  const plots = [await Plot.find("dendrogram"), await Plot.find("scatter")]
  pristine.json = Bokeh.documents[0].to_json()
  const stage = new Stage(plots[0], plots[1], () => {
    requestRender()
    showAddressSoon()
  })
  let sceneId = null
  watch(["scene"], () => {
    if (sceneId !== now.scene.id) stage.tree.zoom.reset(Math.max(1, now.scene.n / 4))
    sceneId = now.scene.id
  })
  watch(["points", "held"], () => stage.scatter.takePoints())
  watch(["scene", "points", "layout", "theme"], arrangePanes)
  watch(["points", "layout", "theme"], showClassKey)
  watch([...GEOMETRY_KEYS, ...PAINT_KEYS, "viewport"], () => {
    showControls(stage)
    stage.render()
    element("dendrogram").classList.toggle("nameless", stage.tree.spacing < SMALLEST_TYPE)
    placeLine(stage.tree)
  })
  const observer = new ResizeObserver(requestRender)
  for (const {view} of plots) observer.observe(view.el)
  return stage
}

/** To be called when a zoom or a pane's size has changed, since the store does not hold those. */
const requestRender = () => update({viewport: now.viewport + 1})

function arrangePanes() {
  const {away, second, isSideways, isTall, room} = now.layout
  Object.assign(element("app").dataset, {away: away.join(" "), second, room})
  element("app").classList.toggle("sideways", isSideways)
  element("app").classList.toggle("tall", isTall)
  element("app").style.setProperty("--min-tree-height", `${getMinTreeHeight()}px`)
}

function showControls(stage) {
  const [first, second] = [element("dendrogram").classList, element("scatter").classList]
  first.toggle("zoomed", stage.tree.zoom.zoomed)
  first.toggle("large", now.scene.n > 30)
  second.toggle("zoomed", stage.second.zoom.zoomed)
  second.toggle("large", now.scene.n > 30)
  second.toggle("editing", now.points.editing)
}

/** The band that is grabbed lies over Bokeh's line. */
function placeLine(tree) {
  if (!tree.plot.isShown) return
  const [{left, top}, {height}] = [tree.plot.frame, tree.plot]
  const [x, y] = tree.turned([0, tree.lineY])
  const band = element("line")
  Object.assign(band.style, {left: `${left + x}px`, top: `${top + y}px`})
  band.style.height = tree.isSideways ? `${height}px` : ""
  band.ariaOrientation = tree.isSideways ? "horizontal" : "vertical"
}

/** The key stands under the tree or, without that, under the other plot if that shows the classes. */
function showClassKey() {
  const {away, second, colour} = now.layout
  const hasTree = !away.includes("dendrogram")
  const showsClasses = hasTree || second === "heat" || colour === "classes"
  element(hasTree ? "dendrogram" : "scatter").append(element("class-key"))
  const entries = classKey(showsClasses ? now.points.classNames : []).map(({name, colour}) => {
    const entry = Object.assign(document.createElement("span"), {textContent: name})
    entry.style.setProperty("--fill", colour)
    return entry
  })
  element("class-key").replaceChildren(...entries)
}
