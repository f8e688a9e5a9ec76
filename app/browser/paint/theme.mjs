// Colours and sizes come from the stylesheet, so the plots and the page cannot differ.

const COLOURS = 8
const CLASS_COLOURS = 10
const NAMED = ["ink", "muted", "faint", "future", "paper", "highlight", "warning"]
// Seven shapes against eight colours: the first pairing to repeat is the 57th.
const SHAPES = ["circle", "square", "triangle", "diamond", "inverted_triangle", "plus", "star"]

/** @type {Record<string, any>} */
export const theme = {}

/** The styles that apply to an element: the page's, or those of a picture for a report. */
export function themeOf(element) {
  const style = getComputedStyle(element)
  const read = (name) => style.getPropertyValue(`--${name}`).trim()
  const series = (prefix, length) => Array.from({length}, (_, i) => read(`${prefix}-${i + 1}`))
  const scale = parseFloat(style.fontSize) / 16
  return {
    ...Object.fromEntries(NAMED.map((name) => [name, read(name)])),
    colours: series("cluster", COLOURS),
    inks: series("on-cluster", COLOURS),
    classColours: series("class", CLASS_COLOURS),
    scale,
    stroke: scale * Number(read("stroke")),
  }
}

/** Takes up the page's styles. The result changes only when there is something to repaint. */
export const readTheme = () =>
  JSON.stringify(Object.assign(theme, themeOf(document.documentElement)))

/** While the merges to come are hidden, a lone observation has the number 0 and no colour. */
export const colourOf = (number) => (number ? theme.colours[(number - 1) % COLOURS] : theme.muted)
export const inkOn = (number) => theme.inks[(number - 1) % COLOURS]
export const shapeOf = (number) => SHAPES[Math.max(0, number - 1) % SHAPES.length]

/** The classes come commonest first, and those past the last colour share it. */
export const classColour = (index) => theme.classColours[Math.min(index, CLASS_COLOURS - 1)]

/** Each class that has a colour of its own, with that colour, and then the rest as one. */
export function classKey(names) {
  const isCut = names.length > CLASS_COLOURS
  const own = names.slice(0, CLASS_COLOURS - Number(isCut))
  const listed = isCut ? [...own, `${names.length - own.length} others`] : own
  return listed.map((name, index) => ({name, colour: classColour(index)}))
}

export const faded = (colour, opacity) =>
  colour +
  Math.round(opacity * 255)
    .toString(16)
    .padStart(2, "0")

/** A colour as the low three bytes of an image's pixel. */
export function packed(hex) {
  const rgb = parseInt(hex.slice(1), 16)
  return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16)
}

/** Bokeh's shapes of one size differ in area, so each is scaled to look as large as the circle. */
const BULK = {
  square: 0.9,
  triangle: 1.2,
  diamond: 1.35,
  inverted_triangle: 1.2,
  plus: 1.15,
  star: 1.4,
}

export function marker(x, y, number, size, fill = colourOf(number)) {
  const shape = shapeOf(number)
  const width = size > 8 ? 1 : 0
  return {x, y, shape, fill, size: size * (BULK[shape] ?? 1), colour: theme.paper, width}
}

export function ring(x, y, size) {
  return {x, y, size, shape: "circle", fill: null, colour: theme.ink, width: 2 * theme.scale}
}

export function box(left, top, right, bottom, fill, colour = null, width = 0) {
  return {xs: [left, right, right, left], ys: [top, top, bottom, bottom], fill, colour, width}
}

export function label(x, y, text, size, extra = {}) {
  const usual = {colour: theme.ink, angle: 0, align: "center", style: "normal"}
  return {x, y, text, size: `${size}px`, ...usual, ...extra}
}
