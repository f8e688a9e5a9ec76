// One direction of a plot: from values to pixels and back, and its ticks.

export class Axis {
  isRoot = false // whether distance on screen goes with the square root of the value
  from = 0
  unit = 1

  warp = (value) => (this.isRoot ? Math.sign(value) * Math.sqrt(Math.abs(value)) : value)
  unwarp = (value) => (this.isRoot ? value * Math.abs(value) : value)
  pixel = (value) => (this.warp(value) - this.from) / this.unit
  value = (pixel) => this.unwarp(this.from + pixel * this.unit)

  /** `start` is the value at pixel 0. */
  span(start, end, pixels) {
    this.from = this.warp(start)
    this.unit = (this.warp(end) - this.from) / pixels
  }

  /** A Bokeh scale that bends as this axis does, so that the plot's coordinates stay heights. */
  scaleLike(linear) {
    const {warp, unwarp} = this
    const line = (scale) => {
      const {source_range: source, target_range: target} = scale
      const from = warp(source.start)
      return [from, (target.end - target.start) / (warp(source.end) - from), target.start]
    }
    return new (class extends linear.constructor {
      get s_compute() {
        const [from, slope, start] = line(this)
        return (value) => start + (warp(value) - from) * slope
      }
      get s_invert() {
        const [from, slope, start] = line(this)
        return (pixel) => unwarp(from + (pixel - start) / slope)
      }
    })()
  }

  /** A Map from values to labels, about `gap` pixels apart. They may show another scale. */
  ticks(low, high, gap, {offset, factor} = {offset: 0, factor: 1}) {
    const count = Math.max(1.5, Math.abs(this.pixel(high) - this.pixel(low)) / gap)
    const [least, most] = [offset + factor * low, offset + factor * high].sort((a, b) => a - b)
    const shown = this.isRoot ? this.#rootTicks(most, gap) : evenTicks(least, most, count)
    const labels = formatTicks(shown)
    return new Map(shown.map((tick, index) => [(tick - offset) / factor, labels[index]]))
  }

  /** 1, 2 and 5 times the powers of ten, from the top down, while they have room. */
  #rootTicks(high, gap) {
    const ticks = []
    for (let power = Math.floor(Math.log10(high)), tries = 0; tries < 6; power--, tries++) {
      for (const tick of [5, 2, 1].map((lead) => Number(`${lead}e${power}`))) {
        const isClear = (other) => Math.abs(this.pixel(tick) - this.pixel(other)) > gap / 2
        if (tick <= high && [0, ...ticks].every(isClear)) ticks.push(tick)
      }
    }
    return [0, ...ticks]
  }
}

function evenTicks(low, high, count) {
  const rough = (high - low) / count
  if (!(rough > Math.abs(high) * 1e-14 && rough < Infinity)) return [low]
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * [1, 2, 5, 10].find((lead) => lead * power >= rough * 0.85)
  const first = Math.ceil(low / step - 1e-9)
  const length = Math.floor(high / step + 1e-9) - first + 1
  if (length < 2) return evenTicks(low, high, count * 1.5) // one tick would show no scale
  return Array.from({length}, (_, i) => Number(((first + i) * step).toPrecision(14)))
}

/** One notation for the whole axis: exponents only where they shorten a long label. */
function formatTicks(ticks) {
  const plain = ticks.map(String)
  const exponential = ticks.map((tick) => (tick ? tick.toExponential().replace("+", "") : "0"))
  const getMaxLength = (labels) => Math.max(...labels.map(({length}) => length))
  const isShorter = getMaxLength(plain) > Math.max(7, getMaxLength(exponential))
  const labels = isShorter || plain.some((text) => text.includes("e")) ? exponential : plain
  return labels.map((text) => text.replaceAll("-", "−"))
}
