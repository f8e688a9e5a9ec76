// The tree. It is worked out upright, with the leaves along x, and turned over if it lies sideways.
import {litCluster, showsNewestMerge} from "cutter/cut.mjs"
import {annotateDendrogram} from "cutter/paint/annotations.mjs"
import {visibleBranches} from "cutter/paint/branches.mjs"
import {Foot, getFootPadding} from "cutter/paint/foot.mjs"
import {paintJoinLabels} from "cutter/paint/joins.mjs"
import {LeafAxis} from "cutter/paint/leaf_axis.mjs"
import {blankLayers} from "cutter/paint/plot.mjs"
import {box, colourOf, faded, ring, theme} from "cutter/paint/theme.mjs"
import {widest} from "cutter/paint/type.mjs"
import {now} from "cutter/store.mjs"

const HEADROOM = 12 // pixels above the highest place of the line
const MIN_DEPTH = 180 // pixels from the leaves to that place, which puts the root 160 or more away
const AMPLE_DEPTH = 300 // pixels; long names may have whatever a pane has beyond this
const MIN_NAME_DEPTH = 82 // pixels

/** The height of a pane in which the tree is MIN_DEPTH deep or, sideways, a few leaves are named. */
export function getMinTreeHeight() {
  const {scene, points, layout} = now
  if (layout.isSideways) return Math.max(180, Math.min(scene.n * 12 + 60, 320))
  const names = layout.leaves === "classes" ? points.classNames : points.labels.slice(-40)
  const nameDepth = Math.max(23, Math.min(MIN_NAME_DEPTH, widest(names, 15) * 1.06 + 3))
  return Math.ceil(8 + HEADROOM + MIN_DEPTH + getFootPadding() + nameDepth)
}

/** The width of a pane in which a sideways tree has room for names of `nameWidth` pixels. */
export const getAmpleTreeWidth = (nameWidth) =>
  Math.ceil(12 + HEADROOM + AMPLE_DEPTH + getFootPadding() + nameWidth * 1.06 + 4)

export class Dendrogram extends LeafAxis {
  constructor(plot, onZoom) {
    super(plot, onZoom)
    this.line = plot.model.center.find(({name}) => name === "cut_line")
    this.up = plot.y
    plot.allowBending()
  }

  /** The highest that the line can be dragged: a little above its resting place over the root. */
  get ceiling() {
    return now.scene.lines.at(-1) * 1.05 * this.zoom.y.span
  }

  /** The pixel of height 0. */
  get baseline() {
    return this.up.pixel(0)
  }

  /** A pointer's position in upright pixels. */
  locate(event) {
    return this.turned(this.plot.locate(event))
  }

  /** Work out all that depends on the tree and the zoom, but not on the cut. */
  fit(margins = {}) {
    const {plot, ceiling} = this
    const {scene, layout} = now
    const isSideways = (this.isSideways = layout.isSideways)
    const side = isSideways ? "below" : "left"
    const titles = [scene.axis, scene.axis.split(",")[0]].map((each) => each + layout.axisNote)
    const title = [...titles, scene.axis.split(":")[0] + (layout.isStretched ? " (√ axis)" : "")]
    // The knob and the height stand in the right margin, or sideways, between the axis and its ticks.
    const forKnob = isSideways ? {top: 2} : {right: 52 * theme.scale}
    const axes = {[side]: title, standoff: isSideways ? 11 : 3}
    plot.layOut(axes, {...forKnob, ...margins}, () => {
      const [across, up] = this.turned([plot.x, plot.y])
      this.up = up
      across.isRoot = false
      up.isRoot = layout.isStretched
      const [width, height] = this.turned([plot.width, plot.height])
      this.fitLeaves(width, height)
      this.foot = new Foot(this, this.#getMaxNameDepth())
      const unit = up.warp(ceiling) / Math.max(1, height - this.foot.depth - HEADROOM)
      const low = up.unwarp(-this.foot.depth * unit)
      const high = up.unwarp(up.warp(ceiling) + HEADROOM * unit)
      if (isSideways) plot.show(high, low, this.last, this.first)
      else plot.show(this.first, this.last, low, high)
      plot.tick(side, 0, ceiling, scene.hidesMerges && now.step === 0 ? null : scene.shown)
    })
    this.line.setv({
      visible: !scene.hidesMerges,
      dimension: isSideways ? "height" : "width",
      line_color: theme.ink,
      line_width: 2 * theme.stroke,
    })
    this.branches = visibleBranches(scene, this)
    this.thickness = Math.max(1, Math.min(3, this.spacing / 4)) * theme.stroke
    plot.draw({image: []})
  }

  /** Names have a share of the pane, or more if the tree has ample room, or less if it has little. */
  #getMaxNameDepth() {
    const available = this.height - HEADROOM - getFootPadding()
    const share = Math.max(this.height * (this.isSideways ? 0.5 : 0.3), available - AMPLE_DEPTH)
    return Math.min(share, Math.max(MIN_NAME_DEPTH, available - MIN_DEPTH))
  }

  paint() {
    const layers = blankLayers()
    this.#paintEmphasis(layers)
    this.#paintBranches(layers)
    this.foot.paint(layers)
    if (now.hover !== null) layers.markers.push(ring(...this.upright(now.hover), 24 * theme.scale))
    paintJoinLabels(this, layers)
    annotateDendrogram(this, layers)
    if (this.isSideways) this.turnLayers(layers)
    this.plot.draw(layers)
    this.line.location = now.height
  }

  get lineY() {
    return this.up.pixel(Math.min(now.height, this.ceiling))
  }

  #paintBranches({lines}) {
    const {scene, step, future} = now
    const {lineY} = this
    // One path for each colour, broken by NaN, paints far faster than one for each branch.
    const paths = new Map([[theme.future, {xs: [], ys: []}]])
    const trace = (colour, xs, ys) => {
      if (!paths.has(colour)) paths.set(colour, {xs: [], ys: []})
      paths.get(colour).xs.push(...xs, NaN)
      paths.get(colour).ys.push(...ys, NaN)
    }
    const made = scene.n + step
    for (const {id, parent, opened, stemX, joinX, bottom, top} of this.branches) {
      const colour = colourOf(this.numberOf(id))
      if (parent < made) {
        trace(colour, [stemX, stemX, joinX], [bottom, top, top])
        continue
      }
      const limit = future ? Math.max(lineY, top) : lineY // under an inversion the join comes first
      const reach = id < made || !opened ? limit : bottom
      if (reach < bottom) trace(colour, [stemX, stemX], [bottom, reach])
      if (future) trace(theme.future, [stemX, stemX, joinX], [reach, top, top])
    }
    if (step === scene.n - 1) {
      const [x, y] = this.upright(made - 1)
      trace(colourOf(1), [x, x], [y, lineY])
    }
    for (const [colour, path] of paths) {
      if (path.xs.length) lines.push({...path, colour, width: this.thickness})
    }
  }

  /** A highlighter stroke behind the newest merge, and a wash behind what the pointer is on. */
  #paintEmphasis({areas, lines}) {
    const {scene, step} = now
    if (showsNewestMerge(now)) {
      const sides = [scene.left[step - 1], scene.right[step - 1]]
      const [[leftX, leftY], [rightX, rightY]] = sides.map((id) => this.upright(id))
      const [, top] = this.upright(scene.n + step - 1)
      const path = {xs: [leftX, leftX, rightX, rightX], ys: [leftY, top, top, rightY]}
      lines.push({...path, colour: theme.highlight, width: this.thickness + 10 * theme.scale})
    }
    const lit = litCluster(now)
    if (lit !== null) areas.push({...this.surround(lit), fill: faded(theme.ink, 0.1)})
  }

  upright(id) {
    return [this.along.pixel(now.scene.x[id]), this.up.pixel(now.scene.y[id])]
  }

  /** Where a join or a leaf is in the plot's frame. */
  position(id) {
    return this.turned(this.upright(id))
  }

  surround(id) {
    const [from, to] = this.extent(id)
    return box(from, this.upright(id)[1] - 12, to, this.foot.labelsEnd, null)
  }

  /** The ids that the keyboard visits: the leaves in order, then the joins on show. */
  stops() {
    const {scene, step, future} = now
    const joins = Array.from({length: future ? scene.n - 1 : step}, (_, merge) => scene.n + merge)
    return [...scene.leafOrder, ...joins]
  }

  /** What to light for a pixel of the plot's frame: a join, a leaf, or nothing. */
  pick(...pixel) {
    const {scene, step, future} = now
    const [x, y] = this.turned(pixel)
    let [found, nearest] = [null, 12]
    for (const {parent, stemX, joinX, top} of this.branches) {
      if (!future && parent >= scene.n + step) continue
      const beside = Math.max(0, Math.min(stemX, joinX) - x, x - Math.max(stemX, joinX))
      const distance = Math.hypot(beside, y - top)
      if (distance < nearest) [found, nearest] = [parent, distance]
    }
    const aboveLeaves = this.baseline - y
    if (aboveLeaves >= nearest || (found !== null && aboveLeaves > -nearest && nearest < 4))
      return found
    return scene.leafOrder[Math.round(this.along.value(x))] ?? null
  }
}
