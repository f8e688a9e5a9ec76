// The two plots together: the tree, and beside it the scatter or the heat map.
// What they show is a function of the store, the zooms and the panes' sizes alone.
import {Dendrogram} from "cutter/paint/dendrogram.mjs"
import {HeatMap} from "cutter/paint/heatmap.mjs"
import {Scatter} from "cutter/paint/scatter.mjs"
import {now} from "cutter/store.mjs"

/** The parts of the store that decide the plots' geometry. The others only change what is painted. */
export const GEOMETRY_KEYS = ["scene", "points", "heat", "layout", "held", "theme"]

export class Stage {
  #fittedInputs = []

  constructor(first, second, onZoom = () => {}) {
    this.tree = new Dendrogram(first, onZoom)
    this.scatter = new Scatter(second, onZoom)
    this.heatMap = new HeatMap(second, onZoom)
    this.heatMap.zoom.share(this.tree.zoom)
  }

  get second() {
    return now.layout.second === "heat" && now.heat ? this.heatMap : this.scatter
  }

  /** The pictures whose panes are not put away. */
  get shown() {
    return [this.tree, this.second].filter(({plot}) => plot.isShown)
  }

  get #isSideBySide() {
    const [first, second] = [this.tree.plot.box, this.scatter.plot.box]
    return this.shown.length === 2 && first.left + first.width <= second.left
  }

  /** Paints each picture that is shown. The geometry is memoised on all that it is computed from. */
  render() {
    const {tree, scatter} = this
    for (const {plot} of [tree, scatter]) plot.measureBox()
    const [first, second] = [tree.plot.box, scatter.plot.box]
    const inputs = [
      ...GEOMETRY_KEYS.map((key) => now[key]),
      ...[first.width, first.height, second.width, second.height, devicePixelRatio],
      ...[Math.round(first.top - second.top), this.#isSideBySide],
      ...[...tree.zoom.numbers, ...scatter.zoom.numbers, scatter.bounds],
    ]
    if (inputs.some((value, index) => value !== this.#fittedInputs[index])) {
      this.#fittedInputs = [] // in case fitting throws
      this.#fit()
      this.#fittedInputs = inputs
    }
    for (const picture of this.shown) picture.paint()
  }

  #fit() {
    const {tree, heatMap, shown} = this
    if (this.#isSideBySide && shown.includes(heatMap)) heatMap.fitBeside(tree)
    else for (const picture of shown) picture.fit()
  }
}
