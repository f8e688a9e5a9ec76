// The clusters on the scatter: their outlines and numbers, and the newest merge.
// An outline that would take in other clusters' points misleads, so it is left out.
import {holds, partition, showsNewestMerge} from "cutter/cut.mjs"
import {encloses, hull, padded, Room} from "cutter/paint/outlines.mjs"
import {colourOf, faded, inkOn, label, theme} from "cutter/paint/theme.mjs"
import {now} from "cutter/store.mjs"

const MOST_OUTLINES = 30
const MOST_WITH_LONE_ONES = 8 // clusters; among more, a lone observation is not numbered
const MOST_TESTED = 400 // points

export class Groups {
  #shapes = new Map()

  constructor(scatter) {
    this.scatter = scatter
    const stride = Math.ceil(scatter.xs.length / MOST_TESTED)
    this.tested = scatter.rowsByX.filter((_, at) => at % stride === 0)
  }

  #shape(id) {
    if (!this.#shapes.has(id)) {
      const {rowsByX, xs, ys} = this.scatter
      const isMember = (row) => holds(now.scene, id, row)
      const corners = hull(rowsByX.filter(isMember), xs, ys)
      const isApart = !this.tested.some(
        (row) => !isMember(row) && encloses(corners, xs[row], ys[row]),
      )
      this.#shapes.set(id, {corners, isApart})
    }
    return this.#shapes.get(id)
  }

  outline(id, gap) {
    return padded(this.#shape(id).corners, this.scatter.size / 2 + gap * theme.scale)
  }

  get #shown() {
    const {scene, step, future} = now
    const {clusters} = partition(scene, step)
    const showsLoneOnes = future && step > 0 && clusters.length <= MOST_WITH_LONE_ONES
    const shown = clusters.filter((id) => id >= scene.n || showsLoneOnes)
    return shown.length > MOST_OUTLINES ? [] : shown
  }

  paint(layers) {
    const {scene, points} = now
    for (const id of this.#shown.filter((each) => each >= scene.n)) {
      const colour = colourOf(scene.number[id])
      if (points.flat) layers.lines.push({...this.#bracket(id), colour, width: 3 * theme.stroke})
      else if (this.#shape(id).isApart) {
        const fill = this.scatter.crowd ? null : faded(colour, 0.09)
        layers.areas.push({...this.outline(id, 6), fill, colour, width: 1.5 * theme.stroke})
      }
    }
    if (showsNewestMerge(now)) this.#paintNewestMerge(layers)
  }

  #bracket(id) {
    const {xs} = this.outline(id, 3)
    const [from, to] = [Math.min(...xs), Math.max(...xs)]
    const y = this.scatter.plot.y.pixel(this.scatter.bounds[1][1]) - 52 * theme.scale
    return {xs: [from, from, to, to], ys: [y + 14, y, y, y + 14]}
  }

  /** The two clusters that have just joined: each traced with the highlighter, or else dotted. */
  #paintNewestMerge({areas, markers}) {
    const {scene, step} = now
    const {visible, xs, ys, size, crowd} = this.scatter
    const glow = {fill: theme.highlight, colour: null, width: 0, shape: "circle", size: size + 7}
    for (const id of [scene.left[step - 1], scene.right[step - 1]]) {
      if (this.#shape(id).isApart) {
        const look = {fill: faded(theme.highlight, 0.12), colour: theme.highlight}
        areas.push({...this.outline(id, 3), ...look, width: 5 * theme.scale})
      } else if (!crowd) {
        for (const row of visible.filter((each) => holds(scene, id, each)))
          markers.push({...glow, x: xs[row], y: ys[row]})
      }
    }
  }

  /** A square tag, as in the tree's ribbon. It keeps clear of the labels in `labelRoom`. */
  paintNumbers({markers, texts}, labelRoom) {
    const {scene, points} = now
    const {plot} = this.scatter
    const room = new Room(plot.width, plot.height, [...labelRoom.taken])
    for (const id of scene.hidesMerges ? [] : this.#shown) {
      const number = scene.number[id]
      const size = (String(number).length > 2 ? 28 : 20) * theme.scale
      const place = room.find(points.flat ? this.#onBracket(id) : this.#around(id), size, size)
      if (!place) continue
      const [x, y] = place
      markers.push({
        x,
        y,
        size,
        shape: "square",
        fill: colourOf(number),
        colour: theme.paper,
        width: 1.5,
      })
      const look = {colour: inkOn(number), style: "bold"}
      texts.push(label(x, y + 1, String(number), 13 * theme.scale, look))
    }
  }

  #onBracket(id) {
    const {xs, ys} = this.#bracket(id)
    return [1, 2].map((level) => [(xs[0] + xs[3]) / 2, ys[1] - (26 * level - 8) * theme.scale])
  }

  /** Places just outside a cluster, from the top down, and clear of the points if any is. */
  #around(id) {
    const {xs, ys} = this.scatter
    const rim = this.outline(id, 15)
    const places = rim.xs.map((x, at) => [x, rim.ys[at]]).sort((a, b) => a[1] - b[1])
    const reach = 15 * theme.scale
    const isOn = (x, y, row) => Math.abs(xs[row] - x) < reach && Math.abs(ys[row] - y) < reach
    const clear = places.find(([x, y]) => !this.tested.some((row) => isOn(x, y, row)))
    return clear ? [clear, ...places] : places
  }
}
