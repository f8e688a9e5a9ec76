// The data as coloured cells, with a row for each leaf. Beside the tree, the rows are level with
// its leaves; anywhere else they have names of their own. The image changes only with the zoom, so a
// drag just moves the gaps.
import {compact, freshAnnotations, litCluster, partition} from "cutter/cut.mjs"
import {Foot} from "cutter/paint/foot.mjs"
import {LeafAxis} from "cutter/paint/leaf_axis.mjs"
import {blankLayers} from "cutter/paint/plot.mjs"
import {RAMPS} from "cutter/paint/ramps.mjs"
import {box, label, theme} from "cutter/paint/theme.mjs"
import {fitted, widest, wrapped} from "cutter/paint/type.mjs"
import {now} from "cutter/store.mjs"

const KEY_WIDTH = 58 // pixels at the right, for the colour scale
const MARGIN = 4 // pixels
const MOST_GAPS = 60
const MOST_LINES = 3 // of a name
const NARROWEST_NAMED = 8 // pixels

function inLines(lines, size) {
  return {lines, size, depth: size * (0.6 + 1.1 * Math.max(...lines.map(({length}) => length)))}
}

function levelNames(names, across) {
  if (across < 2 * NARROWEST_NAMED) return null
  for (const size of [14, 12, 11].map((each) => each * theme.scale)) {
    const lines = names.map((name) => wrapped(name, size, across - 6))
    const isShort = lines.every(({length}) => length <= MOST_LINES)
    if (isShort && widest(lines.flat(), size) <= across - 6) return inLines(lines, size)
  }
  return null
}

function turnedNames(names, across, height) {
  if (across < NARROWEST_NAMED) {
    const summary = `${names.length.toLocaleString("en")} columns: point at a cell to name it`
    const size = 12 * theme.scale
    return inLines([wrapped(summary, size, across * names.length)], size)
  }
  const size = Math.min(12 * theme.scale, across + 1)
  const turned = fitted(names, size, Math.min(150 * theme.scale, height / 3.8))
  return {turned, size, depth: widest(turned, size) + 10}
}

export class HeatMap extends LeafAxis {
  isSideways = true
  baseline = 8 // pixels from the left edge to the leaves' markers, if it has its own foot

  /** A pointer's position in upright pixels. */
  locate(event) {
    const [x, y] = this.plot.locate(event)
    return [y - this.top, x]
  }

  /** The columns from left to right. A matrix's follow the leaves, as its rows do. */
  get order() {
    return now.heat.order ?? now.scene.leafOrder
  }

  /** Sets the columns, from `left` pixels on, and their names. Returns the depth of those names. */
  #fitColumns(left) {
    const [{features}, {order}, {box}] = [now.heat, this, this.plot]
    this.left = left
    this.right = Math.max(left + 1, box.width - 2 * MARGIN - KEY_WIDTH * theme.scale)
    this.across = (this.right - left) / order.length
    const names = Array.from(order, (column) => features[column])
    this.names = levelNames(names, this.across) ?? turnedNames(names, this.across, box.height)
    return this.names.depth
  }

  /** Fits both this and the `tree` that stands to its left, so that they share their rows. */
  fitBeside(tree) {
    const {plot} = this
    tree.fit({bottom: this.#fitColumns(0), right: 0})
    this.top = Math.round(tree.plot.box.top - plot.box.top) + tree.plot.frame.top
    this.fitLeaves(tree.width, plot.box.width)
    this.foot = null
    this.#drawCells()
  }

  /** Fits this alone. The rows' names take width, and the columns' names then take height. */
  fit() {
    const {box} = this.plot
    this.top = MARGIN
    let [needed, reserved] = [1, 0]
    while (needed > reserved) {
      reserved = needed
      this.fitLeaves(Math.max(1, box.height - this.top - reserved), box.width)
      this.foot = new Foot(this, box.width * 0.25)
      needed = this.#fitColumns(Math.ceil(this.baseline + this.foot.depth))
    }
    this.#drawCells()
  }

  #drawCells() {
    const {plot} = this
    const margins = {top: 0, bottom: 0, left: MARGIN, right: MARGIN}
    plot.layOut({}, margins, () => plot.show(0, plot.width, 0, plot.height))
    this.keyBox = [this.right + 10, this.top + 34 * theme.scale, this.right + 22 * theme.scale]
    this.keyBox.push(this.keyBox[1] + Math.min(160 * theme.scale, this.width / 2))
    plot.draw({image: [this.#cells(), this.#key()]})
  }

  /** The pixel at a place among the leaves. */
  #down = (place) => this.top + Math.max(0, Math.min(this.width, this.along.pixel(place)))

  /** Where there are more rows or features than pixels, a pixel shows their mean. */
  #cells() {
    const [{values, ends, ramp}, {order}] = [now.heat, this]
    const [{along, width}, [low, high]] = [this, ends]
    const first = Math.max(0, Math.round(along.value(0)))
    const rows = now.scene.leafOrder.subarray(first, Math.round(along.value(width)) + 1)
    const [w, h] = [
      Math.min(order.length, Math.ceil(this.right - this.left)),
      Math.min(rows.length, Math.ceil(width)),
    ]
    const [sums, counts] = [new Float32Array(w * h), new Uint32Array(w * h)]
    const columnAt = Uint16Array.from(order, (_, at) => Math.floor((at * w) / order.length))
    rows.forEach((row, at) => {
      const [line, start] = [(h - 1 - Math.floor((at * h) / rows.length)) * w, row * order.length]
      for (let place = 0; place < order.length; place++) {
        const level = (values[start + order[place]] - low) / (high - low)
        if (Number.isNaN(level)) continue
        sums[line + columnAt[place]] += level
        counts[line + columnAt[place]]++
      }
    })
    const pixels = this.plot.pixels(w, h)
    for (let at = 0; at < pixels.length; at++) {
      const level = Math.max(0, Math.min(1, sums[at] / counts[at]))
      if (counts[at]) pixels[at] = RAMPS[ramp][Math.round(level * 255)]
    }
    const [top, bottom] = [first, first + rows.length].map((at) => this.top + along.pixel(at - 0.5))
    return this.plot.image(pixels, this.left, top, this.right, bottom)
  }

  #key() {
    const pixels = this.plot.pixels(1, 256)
    pixels.set(RAMPS[now.heat.ramp])
    return this.plot.image(pixels, ...this.keyBox)
  }

  paint() {
    const {scene, step, hover, hoverFeature} = now
    const {left, right, top, plot} = this
    const layers = blankLayers()
    this.foot?.paint(layers)
    this.turnLayers(layers, top)
    const bottom = top + this.width
    const band = (y, width) => ({xs: [left, right + 1], ys: [y, y], colour: theme.paper, width})
    // A row that is only partly in view ends where the tree does.
    layers.lines.push(band(top - 100, 200), band((bottom + plot.height) / 2, plot.height - bottom))
    const {clusters} = partition(scene, step)
    const gap = Math.max(2, Math.min(5, 60 / clusters.length)) * theme.scale
    const parted = clusters.toSorted((a, b) => scene.size[b] - scene.size[a]).slice(0, MOST_GAPS)
    for (const id of parted.filter((each) => each >= scene.n || clusters.length <= 12)) {
      for (const at of [scene.start[id], scene.start[id] + scene.size[id]])
        if (at > 0 && at < scene.n) layers.lines.push(band(this.#down(at - 0.5), gap))
    }
    const outline = (id, from = left + 1, to = right) => {
      const [a, b] = [0, scene.size[id]].map((at) => this.#down(scene.start[id] + at - 0.5))
      const {xs, ys} = box(from, a, to, b, null)
      if (b > a)
        layers.lines.push({xs: [...xs, xs[0]], ys: [...ys, ys[0]], colour: theme.ink, width: 2})
    }
    const {found = [], rings = [], moved = []} = freshAnnotations(now)
    for (const row of [...found, ...rings, ...moved.slice(0, MOST_GAPS)]) outline(row)
    if (hoverFeature !== null && hover !== null) {
      const at = this.order.indexOf(hoverFeature)
      outline(hover, left + at * this.across, left + (at + 1) * this.across)
    } else if (hover !== null) outline(litCluster(now))
    layers.texts.push(...this.#featureNames(bottom), ...this.#keyLabels())
    plot.draw(layers)
  }

  #featureNames(bottom) {
    const {lines, turned, size} = this.names
    const x = (at) => this.left + ((at + 0.5) * (this.right - this.left)) / (turned ?? lines).length
    const look = {angle: Math.PI / 2, align: "right"}
    if (turned) return turned.map((text, at) => label(x(at), bottom + 5, text, size, look))
    return lines.flatMap((name, at) =>
      name.map((text, line) => label(x(at), bottom + size * (0.9 + 1.1 * line), text, size)),
    )
  }

  #keyLabels() {
    const {ends, unit} = now.heat
    const [left, top, , bottom] = this.keyBox
    const [size, look] = [12 * theme.scale, {align: "left", colour: theme.muted}]
    const [low, high] = ends.map((end) => compact(end).replace("-", "−"))
    return [
      label(left - 2, top - 22 * theme.scale, unit, size, look),
      label(left - 2, top - 8 * theme.scale, high, size, look),
      label(left - 2, bottom + 9 * theme.scale, low, size, look),
    ]
  }

  position(row) {
    return [(this.left + this.right) / 2, this.#down(now.scene.start[row])]
  }

  stops() {
    return [...now.scene.leafOrder]
  }

  /** The row at a pixel, or null. */
  pick(x, y) {
    if (x < 0 || x > this.right || y < this.top || y > this.top + this.width) return null
    return now.scene.leafOrder[Math.round(this.along.value(y - this.top))] ?? null
  }

  featureAt(x) {
    return this.order[Math.floor((x - this.left) / this.across)] ?? null
  }
}
