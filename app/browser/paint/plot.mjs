// A Bokeh plot from plots.py, painted in pixels measured from the top left of its frame.
// The frame is computed here from the element's size, and never read back from Bokeh's layout.
import {Axis} from "cutter/paint/axis.mjs"
import {takeShortcuts} from "cutter/paint/shortcuts.mjs"
import {theme} from "cutter/paint/theme.mjs"
import {widest} from "cutter/paint/type.mjs"

const MIN_SHOWN_SIZE = 40 // pixels
const LINE_HEIGHT = 1.25 // in ems
const AXIS_PADDING = 13 // pixels: the tick marks, and Bokeh's gaps around the labels and the title

export const blankLayers = () => ({areas: [], lines: [], markers: [], texts: []})

export class Plot {
  x = new Axis()
  y = new Axis()
  box = {left: 0, top: 0, width: 0, height: 0} // the element, in the window
  frame = {left: 0, top: 0} // within the element
  width = 0 // of the frame
  height = 0
  #tickLabels = {left: new Map(), below: new Map()}

  /** Waits for Bokeh to have drawn the plot of this name. */
  static async find(name, bokehDocument = () => Bokeh.documents[0]) {
    for (;;) {
      const model = bokehDocument()?.get_model_by_name(name)
      const view = model && Bokeh.index.find_one(model)
      if (view?.has_finished()) return new Plot(model, view)
      await new Promise((resolve) => setTimeout(resolve, 4))
    }
  }

  constructor(model, view) {
    this.model = model
    this.view = view
    this.sources = Object.fromEntries(model.renderers.map((each) => [each.name, each.data_source]))
    this.Pixels = this.sources.image.data.image[0].constructor // Bokeh's kind of array
    // Label overrides are built asynchronously, so two quick changes could arrive out of order.
    for (const side of ["left", "below"]) {
      model[side][0].formatter.doFormat = (ticks) =>
        ticks.map((tick) => this.#tickLabels[side].get(tick) ?? "")
    }
    takeShortcuts(view)
  }

  /** Lets either axis be a square-root one. */
  allowBending() {
    const {x_scale, y_scale} = this.model
    this.model.setv({x_scale: this.x.scaleLike(x_scale), y_scale: this.y.scaleLike(y_scale)})
  }

  /** Reads the element's position, and its size in whole pixels as Bokeh takes it. */
  measureBox() {
    const {left, top, width, height} = this.view.el.getBoundingClientRect()
    this.box = {left, top, width: Math.floor(width), height: Math.floor(height)}
  }

  /** False while its pane is put away. */
  get isShown() {
    return Math.min(this.box.width, this.box.height) > MIN_SHOWN_SIZE
  }

  /**
   * Sets the axes' titles (null hides an axis) and the frame's minimum `margins`.
   *
   * `setRanges` must call `show`, and `tick` for each axis. It is called again with a narrower
   * frame if the left axis's labels need more room. That margin only grows, so the loop ends.
   */
  layOut({left = null, below = null, standoff = 3}, margins, setRanges) {
    const sides = {left: 4, right: 8, top: 4, bottom: 4, ...margins}
    const fontSize = (isSmall) => (isSmall ? 13 : 15) * theme.scale
    const isSmall = Math.min(this.box.width, this.box.height) < 300 * theme.scale
    const leftDepth = this.#styleAxis("left", left, standoff, fontSize(isSmall))
    const belowDepth = this.#styleAxis("below", below, standoff, fontSize(true))
    if (below !== null)
      sides.bottom = Math.max(sides.bottom, belowDepth + LINE_HEIGHT * fontSize(true))
    // Room for the usual tick labels, so that the frame holds still as they change.
    let needed = left === null ? sides.left : (isSmall ? 48 : 60) * theme.scale
    do {
      sides.left = needed
      for (const side in sides) sides[side] = Math.ceil(sides[side])
      this.frame = {left: sides.left, top: sides.top}
      this.width = Math.max(1, this.box.width - sides.left - sides.right)
      this.height = Math.max(1, this.box.height - sides.top - sides.bottom)
      setRanges()
      if (left !== null)
        needed = leftDepth + widest([...this.#tickLabels.left.values()], fontSize(isSmall))
    } while (needed > sides.left)
    this.#applyMargins(sides)
  }

  /** Takes the first of `titles` that can be read whole. Returns its depth without tick labels. */
  #styleAxis(side, titles, standoff, fontSize) {
    const [axis] = this.model[side]
    const length = side === "left" ? this.box.height : this.box.width
    const getMaxSize = (text) => (length - 12) / (0.54 * (text?.length || 1))
    const choices = [titles].flat()
    const title = choices.find((text) => getMaxSize(text) >= 10.5) ?? choices.at(-1)
    const titleSize = Math.floor(Math.max(8, Math.min(fontSize, getMaxSize(title))))
    if (title !== null) axis.axis_label.text = title
    axis.setv({
      visible: title !== null,
      axis_label_text_color: theme.muted,
      axis_label_text_font_size: `${titleSize}px`,
      major_label_text_color: theme.muted,
      major_label_text_font_size: `${fontSize}px`,
      axis_line_color: theme.future,
      major_tick_line_color: theme.future,
      major_label_standoff: Math.round(standoff * theme.scale),
    })
    return AXIS_PADDING + axis.major_label_standoff + LINE_HEIGHT * titleSize
  }

  /** A new margin paints at once, which fails while Bokeh is taking in new layers: so hold it. */
  #applyMargins(sides) {
    const borders = Object.entries(sides).map(([side, pixels]) => [`min_border_${side}`, pixels])
    this.model.hold_render = true
    this.model.setv({
      ...Object.fromEntries(borders),
      background_fill_color: theme.paper,
      border_fill_color: theme.paper,
    })
    this.model.hold_render = false
  }

  /** The values at the frame's four edges. */
  show(left, right, bottom, top) {
    this.x.span(left, right, this.width)
    this.y.span(top, bottom, this.height)
    this.model.x_range.setv({start: left, end: right})
    this.model.y_range.setv({start: bottom, end: top})
  }

  /** Ticks between two values, or with `shown`, at the round numbers of that scale. */
  tick(side, low, high, shown) {
    const [axis] = this.model[side]
    const [along, gap] = side === "left" ? [this.y, 56] : [this.x, 80]
    const labels = shown === null ? new Map() : along.ticks(low, high, gap * theme.scale, shown)
    this.#tickLabels[side] = labels
    axis.ticker.ticks = [...labels.keys()].sort((a, b) => a - b)
    axis.bounds = [low, high]
  }

  /** The corner of the frame, in the window. */
  get corner() {
    const {left, top} = this.view.el.getBoundingClientRect()
    return [left + this.frame.left, top + this.frame.top]
  }

  /** A pointer's place in the frame. */
  locate({clientX, clientY}) {
    const [left, top] = this.corner
    return [clientX - left, clientY - top]
  }

  /** An empty image, whose rows run upwards. */
  pixels = (width, height) => new this.Pixels(width * height, [height, width])

  /** An item of the image layer, which fills this box of pixels. */
  image(image, left, top, right, bottom) {
    const [dw, dh] = [(right - left) * this.x.unit, (top - bottom) * this.y.unit]
    return {image, x: left, y: bottom, dw, dh}
  }

  /** Replace the named layers. Each is a list of objects whose keys are the layer's columns. */
  draw(layers) {
    const {x, y} = this
    const toData = {
      x: x.value,
      y: y.value,
      xs: (pixels) => Float64Array.from(pixels).map(x.value),
      ys: (pixels) => Float64Array.from(pixels).map(y.value),
    }
    for (const [name, items] of Object.entries(layers)) {
      const source = this.sources[name]
      const getColumn = (key) =>
        items.map((item) => (key in toData ? toData[key](item[key]) : item[key]))
      const data = Object.fromEntries(source.columns().map((key) => [key, getColumn(key)]))
      // Many a move leaves the text as it was, and Bokeh is slow to lay text out again.
      if (!hasSameColumns(data, source.data)) source.data = data
    }
  }
}

const hasSameColumns = (first, second) =>
  Object.entries(first).every(
    ([key, column]) =>
      column.length === second[key].length &&
      column.every((value, index) => value === second[key][index]),
  )
