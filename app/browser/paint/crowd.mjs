// Thousands of markers, stamped into one image: a canvas takes several frames to draw them singly.
import {packed, shapeOf} from "cutter/paint/theme.mjs"

/** Whether a point is inside each shape, for a circle of radius 1 and y pointing down. */
const INSIDE = {
  circle: (x, y) => x * x + y * y < 1,
  square: (x, y) => Math.max(Math.abs(x), Math.abs(y)) < 0.9,
  triangle: (x, y) => y < 0.75 && Math.abs(x) < (y + 1.4) * 0.58,
  diamond: (x, y) => Math.abs(x) / 0.95 + Math.abs(y) / 1.4 < 1,
  inverted_triangle: (x, y) => INSIDE.triangle(x, -y),
  plus: (x, y) =>
    Math.min(Math.abs(x), Math.abs(y)) < 0.43 && Math.max(Math.abs(x), Math.abs(y)) < 1.2,
  star: (x, y) => Math.hypot(x, y) < 1 + 0.45 * Math.cos(5 * Math.atan2(x, -y)),
}

export class Crowd {
  constructor(plot, size) {
    this.plot = plot
    this.density = Math.min(2, devicePixelRatio)
    this.width = Math.ceil(plot.width * this.density)
    this.height = Math.ceil(plot.height * this.density)
    const radius = (size / 2) * this.density
    this.reach = Math.ceil(radius * 1.5)
    this.stamps = Object.fromEntries(
      Object.keys(INSIDE).map((shape) => [shape, this.stamp(shape, radius)]),
    )
  }

  /** The offsets of the pixels that a marker covers. The image's rows run upwards. */
  stamp(shape, radius) {
    const offsets = []
    for (let y = -this.reach; y <= this.reach; y++) {
      for (let x = -this.reach; x <= this.reach; x++) {
        if (INSIDE[shape](x / radius, y / radius)) offsets.push(x - y * this.width)
      }
    }
    return Int32Array.from(offsets)
  }

  /** The image layer for these rows. `isDim` rows are faint, and never cover the others. */
  image(rows, xs, ys, numberOf, fillOf, isDim) {
    const {width, height, density, reach, plot} = this
    const pixels = plot.pixels(width, height)
    const rgbs = new Map()
    for (const row of rows) {
      const [x, y] = [Math.floor(xs[row] * density), height - 1 - Math.floor(ys[row] * density)]
      if (x < reach || x >= width - reach) continue
      const [stamp, fill, dim] = [this.stamps[shapeOf(numberOf(row))], fillOf(row), isDim(row)]
      if (!rgbs.has(fill)) rgbs.set(fill, packed(fill))
      const [centre, colour] = [y * width + x, rgbs.get(fill) | (dim ? 0x30000000 : 0xff000000)]
      for (let i = 0; i < stamp.length; i++) {
        if (!dim || !pixels[centre + stamp[i]]) pixels[centre + stamp[i]] = colour
      }
    }
    return plot.image(pixels, 0, 0, plot.width, plot.height)
  }
}
