// The leaves in a row, as both the tree and the heat map have them. Pixels are those of an upright
// tree: x runs along the leaves, and y from the root towards their names.
import {clusterOf} from "cutter/cut.mjs"
import {Axis} from "cutter/paint/axis.mjs"
import {Zoom} from "cutter/paint/zoom.mjs"
import {now} from "cutter/store.mjs"

export class LeafAxis {
  isSideways = false
  width = 1 // along the leaves
  height = 1
  first = 0 // the positions at the two ends, counted in leaves
  last = 1
  spacing = 1 // pixels
  along = new Axis()

  constructor(plot, onZoom) {
    this.plot = plot
    this.zoom = new Zoom(this, onZoom, {heightApart: true})
  }

  /** From upright pixels to the plot's, or back. */
  turned = (pair) => (this.isSideways ? pair.toReversed() : pair)

  /** Spreads the leaves that are in view over `width` pixels. */
  fitLeaves(width, height) {
    const [first, last] = this.zoom.x.within(-0.6, now.scene.n - 0.4)
    Object.assign(this, {width, height, first, last, spacing: width / (last - first)})
    this.along.span(first, last, width)
  }

  numberOf(id) {
    return now.scene.number[clusterOf(now.scene, now.step, id)]
  }

  /** The visible part of a cluster's leaves. */
  extent(id) {
    const {start, size} = now.scene
    const [from, to] = [start[id], start[id] + size[id]].map((at) => this.along.pixel(at - 0.5))
    return [Math.max(0, from), Math.min(this.width, to)]
  }

  /** Lays upright `layers` on their side, with the first leaf `offset` pixels from the top. */
  turnLayers(layers, offset = 0) {
    for (const item of Object.values(layers).flat()) {
      if ("xs" in item) [item.xs, item.ys] = [item.ys, item.xs.map((x) => x + offset)]
      else [item.x, item.y] = [item.y, item.x + offset]
    }
  }

  /** Zooms in until the names fit, around a position among the leaves. */
  zoomToNames(position = this.along.value(this.width / 2)) {
    const {n} = now.scene
    const span = Math.min(this.zoom.x.span, this.width / 15 / n)
    this.zoom.restore([Math.max(0, (position + 0.5) / n - span / 2), span, 0, this.zoom.y.span])
  }
}
