// What lies beyond the leaves of an upright tree: names, known classes, and the clusters' numbers.
import {freshAnnotations, holds, litCluster, partition} from "cutter/cut.mjs"
import {leafLabels} from "cutter/paint/leaves.mjs"
import {box, classColour, colourOf, inkOn, label, marker, theme} from "cutter/paint/theme.mjs"
import {textWidth} from "cutter/paint/type.mjs"
import {now} from "cutter/store.mjs"

const [RIBBON, STRIP, GAP] = [22, 10, 3] // pixels
const MOST_WITH_LONE_ONES = 8 // clusters; among more, a lone observation is not numbered
const MAX_LEAD = 10 // pixels between a leaf and its name

const getStripDepth = () => (now.points.classes ? (STRIP + GAP) * theme.scale : 0)
const getRibbonDepth = () => (RIBBON + 2 * GAP) * theme.scale

/** The largest depth of a foot, without its names. */
export const getFootPadding = () => MAX_LEAD * theme.scale + getStripDepth() + getRibbonDepth()

export class Foot {
  /** For the leaves that `tree`, a LeafAxis with a `baseline`, has in view. */
  constructor(tree, maxNameDepth) {
    const {first, last} = tree
    const {scene, points, layout} = now
    const {classNames, classes} = points
    this.tree = tree
    this.classLines = null
    this.first = Math.max(0, Math.ceil(first))
    this.rows = scene.leafOrder.subarray(this.first, Math.floor(last) + 1)
    const byClass = layout.leaves === "classes" && classes
    const labels = byClass ? Array.from(classes, (each) => classNames[each]) : points.labels
    this.labels = leafLabels([...this.rows], labels, tree.spacing, maxNameDepth, tree.isSideways)
    this.markerSize = Math.min(13 * theme.scale, tree.spacing * 0.7)
    this.lead = this.labels.depth ? Math.max(7, this.markerSize * 0.75) : 0
    this.strip = getStripDepth()
    this.depth = this.lead + this.labels.depth + this.strip + getRibbonDepth()
  }

  get labelsEnd() {
    return this.tree.baseline + this.lead + this.labels.depth
  }

  paint(layers) {
    this.#paintLeaves(layers)
    if (this.strip)
      layers.lines.push(...(this.classLines ??= this.#traceClasses()).map((x) => ({...x})))
    this.#paintRibbon(layers)
    this.#paintScrollbar(layers)
  }

  #paintLeaves({markers, texts}) {
    const {scene} = now
    const {tree} = this
    const {shown, size, drop} = this.labels
    const [base, lit] = [tree.baseline, litCluster(now)]
    const found = freshAnnotations(now).found ?? []
    for (const {row, text} of shown) {
      const x = tree.along.pixel(scene.start[row])
      markers.push(marker(x, base, tree.numberOf(row), this.markerSize))
      const isLit = found.includes(row) || (lit !== null && holds(scene, lit, row))
      const look = {...this.labels.style, style: isLit ? "bold" : "normal"}
      texts.push(label(x, base + this.lead + drop, text, size, look))
    }
  }

  /** One broad line for each colour, with a stretch for each run of its leaves. */
  #traceClasses() {
    const {along, spacing} = this.tree
    const y = this.labelsEnd + (GAP + STRIP / 2) * theme.scale
    const stride = Math.max(1, Math.floor(1 / spacing))
    const lines = new Map()
    for (let at = 0, before; at < this.rows.length; at += stride) {
      const colour = classColour(now.points.classes[this.rows[at]])
      if (!lines.has(colour))
        lines.set(colour, {xs: [], ys: [], colour, width: STRIP * theme.scale})
      const {xs, ys} = lines.get(colour)
      const [from, to] = [at, at + stride].map((each) => along.pixel(this.first + each - 0.5))
      if (colour === before) xs[xs.length - 2] = to
      else {
        xs.push(from, to, NaN)
        ys.push(y, y, NaN)
      }
      before = colour
    }
    return [...lines.values()]
  }

  #paintRibbon({areas, texts}) {
    const {scene, step} = now
    const {tree} = this
    const top = this.labelsEnd + this.strip + GAP * theme.scale
    const [bottom, size] = [top + RIBBON * theme.scale, 14 * theme.scale]
    const {clusters} = partition(scene, step)
    const numbersLoneOnes = now.future && step > 0 && clusters.length <= MOST_WITH_LONE_ONES
    for (const id of clusters) {
      const [from, to] = tree.extent(id)
      if (to - from < 4 || (id < scene.n && !numbersLoneOnes)) continue
      const number = scene.number[id]
      areas.push(box(from, top, to, bottom, colourOf(number), theme.paper, 2))
      const fits = (text) => textWidth(text, size) * 1.08 + (text.length > 4 ? 12 : 3) < to - from
      const text = [`Cluster ${number}`, String(number)].find(fits)
      if (!text || scene.hidesMerges) continue
      const angle = tree.isSideways && text.length > 1 ? Math.PI / 2 : 0
      const look = {colour: inkOn(number), style: "bold", angle}
      texts.push(label((from + to) / 2, (top + bottom) / 2 + 1, text, size, look))
    }
  }

  /** Where the leaves in view are among them all. */
  #paintScrollbar({lines}) {
    const {zoom, width} = this.tree
    if (zoom.x.span === 1) return
    const length = Math.max(16, zoom.x.span * width)
    const from = (zoom.x.start / (1 - zoom.x.span)) * (width - length)
    lines.push({xs: [from, from + length], ys: [2, 2], colour: theme.future, width: 4})
  }
}
