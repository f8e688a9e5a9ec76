// The part of a picture that is in view, as fractions of the whole, so that it survives a resize.

const MAX_HEIGHT_FACTOR = 1e6

// The address holds a zoom to this precision, so that a reload gives the same pixels.
const roundFraction = (value) => Number(value.toPrecision(8))

class Span {
  start = 0
  span = 1
  maxFactor = 1

  within(low, high) {
    return [low + this.start * (high - low), low + (this.start + this.span) * (high - low)]
  }

  scale(factor, about) {
    const span = roundFraction(Math.min(1, Math.max(1 / this.maxFactor, this.span / factor)))
    this.start += about * (this.span - span)
    this.span = span
    this.shift(0)
  }

  shift(fraction) {
    const start = Math.min(1 - this.span, Math.max(0, this.start + fraction * this.span))
    this.start = roundFraction(start)
  }
}

export class Zoom {
  x = new Span()
  y = new Span()

  /** `size` has a width and a height. With `heightApart`, heights zoom only when asked, from 0. */
  constructor(size, onChange, {heightApart = false} = {}) {
    this.size = size
    this.onChange = onChange
    this.heightApart = heightApart
  }

  get zoomed() {
    return this.x.span < 1 || this.y.span < 1
  }

  get numbers() {
    const {x, y} = this
    return [x.start, x.span, y.start, y.span]
  }

  /** From `numbers`, which may have come in an address and be anything. */
  restore(numbers) {
    if (numbers.length < 4 || !numbers.every((value) => value >= 0 && value <= 1)) return
    ;[this.x.start, this.x.span, this.y.start, this.y.span] = numbers
    if (this.heightApart) this.y.scale(1, (this.y.start = 0))
    this.scale(1, 0, 0)
  }

  /** From now on this is the same zoom as `other`, though applied to its own `size`. */
  share({x, y}) {
    Object.assign(this, {x, y})
  }

  reset(maxFactor = this.x.maxFactor) {
    Object.assign(this.x, new Span(), {maxFactor})
    Object.assign(this.y, new Span(), {maxFactor: this.heightApart ? MAX_HEIGHT_FACTOR : maxFactor})
  }

  scale(factor, x = this.size.width / 2, y = this.size.height / 2, height = false) {
    if (this.heightApart && height) {
      this.y.scale(factor, 0)
    } else {
      this.x.scale(factor, x / (this.size.width || 1))
      if (!this.heightApart) this.y.scale(factor, 1 - y / (this.size.height || 1))
    }
    this.onChange()
  }

  drag(dx, dy) {
    this.x.shift(-dx / this.size.width)
    if (!this.heightApart) this.y.shift(dy / this.size.height)
    this.onChange()
  }
}
