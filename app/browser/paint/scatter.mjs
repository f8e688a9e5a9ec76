// The observations in the plane, or on a number line.
import {freshAnnotations, holds, litCluster, partition} from "cutter/cut.mjs"
import {annotateScatter} from "cutter/paint/annotations.mjs"
import {Crowd} from "cutter/paint/crowd.mjs"
import {Groups} from "cutter/paint/groups.mjs"
import {Room} from "cutter/paint/outlines.mjs"
import {blankLayers} from "cutter/paint/plot.mjs"
import {classColour, colourOf, faded, label, marker, ring, theme} from "cutter/paint/theme.mjs"
import {textWidth} from "cutter/paint/type.mjs"
import {Zoom} from "cutter/paint/zoom.mjs"
import {now} from "cutter/store.mjs"

const MOST_MARKERS = 400 // more points in view are drawn as a crowd
const MOST_LABELS = 60

export class Scatter {
  constructor(plot, onZoom) {
    this.plot = plot
    this.zoom = new Zoom(plot, onZoom)
    this.x = this.y = new Float64Array() // by row, the coordinates
    this.xs = this.ys = new Float64Array() // and the pixels
  }

  turned = (pixel) => pixel

  /** A pointer's position in the frame. */
  locate(event) {
    return this.plot.locate(event)
  }

  /** Take up Python's points, and the one that is being dragged. */
  takePoints() {
    const {points, held} = now
    const [x, y] = ([this.x, this.y] = [points.x.slice(), points.y.slice()])
    if (held) [x[held.row], y[held.row]] = [held.x, held.y]
    this.rowsByX = Uint16Array.from(x.keys()).sort((a, b) => x[a] - x[b] || y[b] - y[a])
    const bounds = [x, y].map((values) => [Math.min(...values), Math.max(...values)])
    if (points.flat) bounds[1][0] = 0
    // While points are edited the view holds still, with room around them for more.
    if (!(points.editing && this.isEditing && this.#holds(bounds))) {
      this.bounds = bounds
      this.zoom.reset(1e4)
    }
    if (points.flat) this.bounds = [this.bounds[0], bounds[1]]
    this.dataBounds = bounds
    this.isEditing = points.editing
  }

  /** The bounds as [left, right, bottom, top], if editing has kept them from following the data. */
  get frozenBounds() {
    return String(this.bounds) === String(this.dataBounds) ? null : this.bounds.flat()
  }

  /** From `frozenBounds`, which may have come in an address and be anything. */
  restoreBounds(numbers) {
    const [left, right, bottom, top] = numbers
    const isValid = left <= right && bottom <= top && Number.isFinite(right - left + top - bottom)
    if (!(this.isEditing && isValid)) return
    this.bounds = [[left, right], now.points.flat ? this.dataBounds[1] : [bottom, top]]
  }

  #holds(bounds) {
    const [[left, right], [bottom, top]] = bounds
    const {x, y, width, height} = this.plot
    const isAcross = x.pixel(left) >= 0 && x.pixel(right) <= width
    return (
      now.held || this.zoom.zoomed || (isAcross && y.pixel(top) >= 0 && y.pixel(bottom) <= height)
    )
  }

  /** Work out all that depends on the points and the zoom, but not on the cut. */
  fit() {
    const {plot} = this
    const {flat, titles} = now.points
    // A number line is the bottom axis, lifted to the middle of the card.
    const margins = flat ? {bottom: plot.box.height * 0.4} : {}
    plot.layOut({left: flat ? null : titles[1], below: titles[0]}, margins, () => this.#setRanges())
    const {width, height} = plot
    const [xs, ys] = ([this.xs, this.ys] = [this.x.map(plot.x.pixel), this.y.map(plot.y.pixel)])
    const isVisible = (row) => xs[row] >= 0 && xs[row] <= width && ys[row] >= 0 && ys[row] <= height
    this.visible = [...xs.keys()].filter(isVisible)
    const room = Math.sqrt((width * height) / Math.max(1, this.visible.length))
    this.size = Math.min(14, Math.max(3.2, 2.2 * Math.sqrt(room) - 4)) * theme.scale
    this.crowd = this.visible.length > MOST_MARKERS ? new Crowd(plot, this.size) : null
    this.groups = new Groups(this)
    this.labelling = this.#placeLabels()
  }

  #setRanges() {
    const {plot} = this
    const {flat, editing, equalScales} = now.points
    const {width, height} = plot
    const [[left, right], [bottom, top]] = this.bounds
    const margin = Math.min(84 * theme.scale, height / 4, width / 6) * (editing ? 1.6 : 1)
    let across = (right - left) / (width - margin)
    let up = flat ? 0 : (top - bottom) / (height - margin)
    if (equalScales) across = up = Math.max(across, up)
    const around = (low, high, unit, pixels) => {
      const half = ((unit || Math.max(1, Math.abs(low)) / 200) * pixels) / 2
      return [(low + high) / 2 - half, (low + high) / 2 + half]
    }
    const level = Math.min(16 * theme.scale, height / 3 / (top || 1)) // between stacked duplicates
    const [x0, x1] = this.zoom.x.within(...around(left, right, across, width))
    const [y0, y1] = flat
      ? [-18 / level, (height - 18) / level]
      : this.zoom.y.within(...around(bottom, top, up, height))
    plot.show(x0, x1, y0, y1)
    plot.tick("below", x0, x1)
    plot.tick("left", y0, y1)
  }

  /** The labels, and the space that they take. With `found` rows, only those are named, in bold. */
  #placeLabels(found = []) {
    const {xs, ys, plot, visible} = this
    const [room, labels] = [new Room(plot.width, plot.height), []]
    const neighbours = visible.length > MOST_LABELS ? [] : visible
    for (const row of neighbours) room.take(xs[row], ys[row], this.size, this.size)
    const isCrowded = visible.length > 30 && !found.length
    const size = (isCrowded || plot.width < 320 ? 12 : 15) * theme.scale
    const look = {
      colour: isCrowded ? theme.muted : theme.ink,
      style: found.length ? "bold" : "normal",
    }
    const gap = found.length ? 5 : 0 // for the ring
    for (const row of found.length ? found : neighbours) {
      const [text, x, y] = [now.points.labels[row], xs[row], ys[row]]
      const width = textWidth(text, size) * (found.length ? 1.06 : 1)
      // Clear of an outline.
      const [dx, dy] = [(this.size + width) / 2 + 8 + gap, (this.size + size) / 2 + 6 + gap]
      const steps = now.points.flat
        ? [[0, -1]]
        : [
            [1, 0],
            [-1, 0],
            [0, -1],
            [0, 1],
          ]
      const places = steps.map(([right, down]) => [x + right * dx, y + down * dy])
      // A label between two points could belong to either, so the loneliest places come first.
      const isClear = ([px, py]) => {
        const getDistance = (other) =>
          Math.hypot(Math.max(0, Math.abs(xs[other] - px) - width / 2), ys[other] - py)
        return neighbours.every(
          (other) => other === row || getDistance(other) > 1.3 * getDistance(row),
        )
      }
      // Among many points, a label with no clear place is left out.
      const place = room.find(
        [...places.filter(isClear), ...(isCrowded ? [] : places)],
        width,
        size,
      )
      if (place) labels.push(label(place[0], place[1] + 1, text, size, look))
    }
    return {labels, room}
  }

  paint() {
    const {scene, step, hover, points, layout} = now
    const {xs, ys} = this
    const {owners} = partition(scene, step)
    const lit = litCluster(now)
    const numberOf = (row) => scene.number[owners[scene.start[row]]]
    const byClass = layout.colour === "classes" && points.classes
    const fillOf = (row) => (byClass ? classColour(points.classes[row]) : colourOf(numberOf(row)))
    const isDim = (row) => lit !== null && !holds(scene, lit, row)
    const {found = []} = freshAnnotations(now)
    const {labels, room} = found.length ? this.#placeLabels(found) : this.labelling
    const layers = {...blankLayers(), image: [], texts: [...labels]}
    this.groups.paint(layers)
    if (this.crowd) layers.image = [this.crowd.image(this.visible, xs, ys, numberOf, fillOf, isDim)]
    else {
      const each = (row) =>
        marker(
          xs[row],
          ys[row],
          numberOf(row),
          this.size,
          faded(fillOf(row), isDim(row) ? 0.25 : 1),
        )
      layers.markers.push(...this.visible.map(each))
    }
    this.groups.paintNumbers(layers, room)
    if (hover !== null && hover < scene.n)
      layers.markers.push(ring(xs[hover], ys[hover], this.size + 10))
    annotateScatter(this, layers)
    this.plot.draw(layers)
  }

  position(row) {
    return [this.xs[row], this.ys[row]]
  }

  /** The rows that the keyboard visits, from left to right. */
  stops() {
    return this.visible.toSorted((a, b) => this.xs[a] - this.xs[b])
  }

  /** The row of the point at a pixel, or null. */
  pick(x, y) {
    let [found, nearest] = [null, 16 * theme.scale]
    for (const row of this.visible) {
      const distance = Math.hypot(this.xs[row] - x, this.ys[row] - y)
      if (distance < nearest) [found, nearest] = [row, distance]
    }
    return found
  }
}
