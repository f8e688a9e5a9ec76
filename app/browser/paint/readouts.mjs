// The words and numbers that follow the cut, without waiting for the server.
import {clusterOf, compact, freshAnnotations, heightText, shownHeight} from "cutter/cut.mjs"
import {element} from "cutter/dom.mjs"
import {now, watch} from "cutter/store.mjs"

export const counted = (amount, noun) =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`

function write(id, text) {
  // Changing a text node in place spares the page a round of style matching.
  const node = /** @type {Text} */ (element(id).firstChild ?? element(id).appendChild(new Text()))
  if (node.data !== text) node.data = text
}

/** Heights are shown rounded, so a line at a height copied from the page can fall just short. */
function nearMiss() {
  const {scene, step, height, byLine} = now
  const next = scene.y[scene.n + step]
  if (!byLine || !(next > height) || shownHeight(scene, next, 4) !== heightText(now)) return ""
  return `Merge ${step + 1} is just above the line, at ${shownHeight(scene, next, 10)}.`
}

function showNote() {
  const {scene, step, ties, refusal} = now
  if (refusal) return write("note", refusal)
  const tieNote = ties.scene === scene.id && !scene.hidesMerges && ties.notes[ties.effects[step]]
  write("note", [scene.notes[scene.note[step]] || nearMiss(), tieNote].filter(Boolean).join(" "))
}

export function showCut() {
  const {scene, step, height, future} = now
  const [k, text] = [scene.n - step, heightText(now)]
  write("count", counted(k, "cluster"))
  write("sentence", scene.sentences[step])
  showNote()
  write("handle-height", text)
  write("height-name", scene.shown.name)
  element("app").classList.toggle("hides-merges", Boolean(scene.hidesMerges))
  Object.assign(element("height"), {
    value: scene.hidesMerges ? "" : text,
    disabled: scene.hidesMerges,
  })
  Object.assign(element("k"), {max: scene.n, value: k})
  Object.assign(element("merges"), {max: scene.n - 1, value: step})
  Object.assign(element("future"), {checked: future, disabled: scene.hidesMerges})
  Object.assign(element("line"), {
    ariaValueNow: height,
    ariaValueMax: Math.max(height, scene.lines.at(-1)),
    ariaValueText: `${scene.shown.name} ${text}, ${counted(k, "cluster")}`,
  })
  element("back").ariaDisabled = String(step === 0)
  element("step").ariaDisabled = String(k === 1)
}

/** A cell of the heat map: its value as clustered and, if that was prepared, as given. */
function describeCell(row, column) {
  const {features, values, given, preparation} = now.heat
  const index = row * features.length + column
  const cell = `${now.points.labels[row]}, ${features[column]}`
  const format = (value, digits) => compact(Number(value.toPrecision(digits)))
  if (Number.isNaN(values[index])) return `${cell}: missing`
  const digits = values instanceof Float32Array ? 6 : 12
  if (!preparation) return `${cell}: ${format(values[index], digits)}`
  const original = given ? `; ${format(given[index], 12)} as given` : ""
  return `${cell}: ${format(values[index], 4)} when ${preparation}${original}`
}

function showHover() {
  const {scene, points, step, hover} = now
  element("tooltip").hidden = hover === null
  if (hover === null) return
  if (hover >= scene.n) return write("tooltip", scene.sentences[hover - scene.n + 1])
  if (now.hoverFeature !== null) return write("tooltip", describeCell(hover, now.hoverFeature))
  if (scene.hidesMerges) return write("tooltip", points.labels[hover])
  const cluster = clusterOf(scene, step, hover)
  write(
    "tooltip",
    `${points.labels[hover]}: in cluster ${scene.number[cluster]}, which has ${counted(scene.size[cluster], "observation")}`,
  )
}

export function showReadouts() {
  watch(["scene", "step", "height", "future"], () => {
    now.refusal = ""
    showCut()
  })
  watch(["ties", "refusal"], showNote)
  watch(["hover", "hoverFeature", "step"], showHover)
  watch(["annotations", "scene", "step"], () => {
    element("side").classList.toggle("behind", !freshAnnotations(now).scene)
    write("legend", freshAnnotations(now).legend ?? "")
  })
  // The invitation would hide joins, so it goes as soon as the visitor is under way.
  const opening = watch(["scene", "step"], (changed) => {
    if (changed.includes("scene")) return
    element("invitation").hidden = true
    opening()
  })
  watch(["points", "heat", "layout"], () =>
    write("caption", (now.layout.second === "heat" ? now.heat : now.points)?.caption ?? ""),
  )
  watch(["playing"], () => {
    element("play").classList.toggle("playing", now.playing)
    element("play").querySelector("span").textContent = now.playing ? "Pause" : "Play"
  })
}
