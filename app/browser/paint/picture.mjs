// A picture for a report: light, titled, with nothing pointed out, and of one size whatever the
// window's. It is painted on a second pair of plots, out of sight.
import {heightText} from "cutter/cut.mjs"
import {getAmpleTreeWidth} from "cutter/paint/dendrogram.mjs"
import {Plot} from "cutter/paint/plot.mjs"
import {counted} from "cutter/paint/readouts.mjs"
import {pristine} from "cutter/paint/screen.mjs"
import {Stage} from "cutter/paint/stage.mjs"
import {classKey, theme, themeOf} from "cutter/paint/theme.mjs"
import {fitted, textWidth, widest} from "cutter/paint/type.mjs"
import {now} from "cutter/store.mjs"

const [WIDTH, HEIGHT, HEAD, LINE, PNG_DENSITY] = [900, 540, 62, 22, 2.5]
const MIN_HEAT_MAP_WIDTH = 400
const MOST_NAMED = 200 // leaves; a sideways tree grows to name this many
const NAMES = ["dendrogram", "scatter"]

/** `kind` is "dendrogram", "scatter" or "heat-map", and `format` is "png" or "svg". */
export async function picture(screen, kind, format, title) {
  const second = kind === "heat-map" ? "heat" : "scatter"
  const isSideways = kind === "heat-map" || now.layout.isSideways
  const studio = Object.assign(document.createElement("div"), {className: "studio"})
  document.body.append(studio)
  const plain = {hover: null, hoverFeature: null, held: null, annotations: {}, stepping: null}
  const posed = {...plain, layout: {...now.layout, second, isSideways}}
  const inLight = (work) => having(theme, themeOf(studio), () => having(now, posed, work))
  try {
    const {widths, height} = inLight(() => getPictureSize(kind))
    const stage = await offstage(studio, widths, height)
    inLight(() => stage.scatter.takePoints())
    for (const name of ["tree", "scatter"]) stage[name].zoom.share(screen[name].zoom)
    stage.scatter.bounds = screen.scatter.bounds
    inLight(() => stage.render())
    await new Promise((resolve) => setTimeout(resolve)) // Bokeh takes in new layers asynchronously
    const plots = [stage.tree.plot, stage.scatter.plot].filter(({isShown}) => isShown)
    const blobs = await Promise.all(plots.map(({view}) => view.export("svg").to_blob()))
    const drawings = await Promise.all(blobs.map((blob) => blob.text()))
    const key = kind !== "scatter" || now.layout.colour === "classes" ? now.points.classNames : []
    const svg = inLight(() => framed(drawings, widths.filter(Boolean), height, title, key))
    return format === "svg" ? svg : await asPng(svg)
  } finally {
    Bokeh.documents.splice(Bokeh.documents.indexOf(studios.get(studio)) >>> 0, 1)
    studios.get(studio)?.clear()
    studio.remove()
  }
}

/** The two plots' widths, which are 0 for one that is left out, and their height. Names are whole. */
function getPictureSize(kind) {
  const {scene, points, layout} = now
  if (kind === "scatter") return {widths: [0, WIDTH], height: HEIGHT}
  const names = layout.leaves === "classes" && points.classes ? points.classNames : points.labels
  const isNamed = scene.n <= MOST_NAMED
  const depth = isNamed ? getAmpleTreeWidth(widest(names, 15)) : 0
  if (!layout.isSideways) return {widths: [WIDTH, 0], height: Math.max(HEIGHT, depth)}
  const height = Math.max(HEIGHT, isNamed ? scene.n * 13 + 130 : 0)
  if (kind === "dendrogram") return {widths: [Math.max(WIDTH, depth), 0], height}
  const treeWidth = Math.max(380, depth)
  return {widths: [treeWidth, Math.max(MIN_HEAT_MAP_WIDTH, WIDTH - treeWidth)], height}
}

const studios = new WeakMap()

function having(object, changes, work) {
  const before = {...object}
  try {
    Object.assign(object, changes)
    return work()
  } finally {
    Object.assign(object, before)
  }
}

async function offstage(studio, widths, height) {
  const copy = Bokeh.documents[0].constructor.from_json(pristine.json)
  studios.set(studio, copy)
  NAMES.forEach((name, at) => {
    const size = {sizing_mode: "fixed", width: widths[at] || 10, height}
    copy.get_model_by_name(name).setv({output_backend: "svg", ...size})
  })
  await Bokeh.embed.add_document_standalone(copy, studio)
  const [first, second] = await Promise.all(NAMES.map((name) => Plot.find(name, () => copy)))
  return new Stage(first, second)
}

/** The drawings side by side, under the title and the cut, and above the key to any classes. */
function framed(drawings, widths, height, title, classNames) {
  const make = (tag, attributes, text = "") => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag)
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
    return Object.assign(node, {textContent: text})
  }
  const write = (x, y, size, fill, text) => make("text", {x, y, "font-size": size, fill}, text)
  const fullWidth = widths.reduce((sum, width) => sum + width)
  const k = now.scene.n - now.step
  const isReachable = now.byLine || !now.scene.note[now.step]
  const cut = isReachable
    ? `cut at ${heightText(now)}`
    : `after ${counted(now.step, "merge")}; no line gives this cut`
  const parts = [
    write(12, 26, 18, theme.ink, fitted([title], 18, fullWidth - 24)[0]),
    write(12, 48, 14, theme.muted, `${counted(k, "cluster")}, ${cut}`),
  ]
  drawings.forEach((text, at) => {
    const drawing = new DOMParser().parseFromString(text, "image/svg+xml").documentElement
    const group = make("g", {transform: `translate(${at && widths[0]} ${HEAD})`})
    parts.push(group.appendChild(drawing).parentNode)
  })
  let [x, y] = [12, HEAD + height + (classNames.length ? LINE : 0)]
  for (const {name, colour} of classKey(classNames)) {
    const width = textWidth(name, 13) + 32
    if (x + width > fullWidth) [x, y] = [12, y + LINE]
    parts.push(make("rect", {x, y: y - 11, width: 12, height: 12, fill: colour}))
    parts.push(write(x + 17, y, 13, theme.ink, name))
    x += width
  }
  const style = "font-family: Inter, system-ui, sans-serif; image-rendering: pixelated"
  const svg = make("svg", {
    width: fullWidth,
    height: y + 12,
    viewBox: `0 0 ${fullWidth} ${y + 12}`,
    style,
  })
  const rules = [...document.styleSheets].flatMap((sheet) =>
    sheet.href ? [] : [...sheet.cssRules],
  )
  const font = rules.find((rule) => rule instanceof CSSFontFaceRule)
  svg.append(make("title", {}, title), make("style", {}, font?.cssText))
  svg.append(make("rect", {width: "100%", height: "100%", fill: theme.paper}), ...parts)
  return new Blob([new XMLSerializer().serializeToString(svg)], {type: "image/svg+xml"})
}

async function asPng(svg) {
  const image = new Image()
  image.src = `data:image/svg+xml,${encodeURIComponent(await svg.text())}`
  await image.decode()
  const canvas = new OffscreenCanvas(image.width * PNG_DENSITY, image.height * PNG_DENSITY)
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.convertToBlob()
}
