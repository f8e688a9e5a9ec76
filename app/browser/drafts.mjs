// What has been typed and not handed in. It goes back into its boxes whenever they reappear.
import {all, on} from "cutter/dom.mjs"
import {keep, work} from "cutter/work.mjs"

const CELLS = "input[data-action=retype]"
const FIELDS = `#typed, form[data-action] input[name], ${CELLS}`
const [BOX, CELL] = ["draft/box/", "draft/cell/"]
const restoredCells = new WeakSet()

const getCellPrefix = (container) => `${CELL}${container.dataset.refused}/`

function partOf(field) {
  if (field.form) return `draft/${field.form.id}/${field.name}`
  if (field.matches(CELLS)) return getCellPrefix(field.closest("[data-refused]")) + field.name
  // The data box is known by the text that it started from, since that changes with the data.
  return BOX + field.dataset.startedFrom
}

export function watchDrafts() {
  on(document, "input", ({target}) => {
    if (!target.matches(FIELDS)) return
    restoredCells.delete(target)
    const text = target.value
    keep(partOf(target), text === target.defaultValue ? undefined : {text})
  })
  on(document, "change", ({target}) => target.matches(CELLS) && keep(partOf(target)))
  // Browsers fire `change` only for a value that the user has edited since the page loaded.
  const commitRestored = (cell) =>
    restoredCells.delete(cell) && cell.dispatchEvent(new Event("change", {bubbles: true}))
  on(document, "keydown", ({key, target}) => key === "Enter" && commitRestored(target))
}

/** It stays until the box starts from another text, which shows that Python has taken it. */
export function markSent(box) {
  if (work.parts.has(partOf(box))) keep(partOf(box), {text: box.value, sent: true})
}

export function restoreDrafts(region) {
  for (const field of region.querySelectorAll(FIELDS)) {
    const draft = work.parts.get(partOf(field))
    if (draft && draft.text !== field.value) {
      field.value = draft.text
      if (field.matches(CELLS)) restoredCells.add(field)
    }
    if (field.id === "typed") deleteOutdatedDrafts(field, region.querySelector("[data-refused]"))
  }
}

function deleteOutdatedDrafts(box, cellContainer) {
  for (const [part, {sent}] of work.parts) {
    const isOutdatedBox = part.startsWith(BOX) && sent && part !== partOf(box)
    const isOutdatedCell = part.startsWith(CELL) && !part.startsWith(getCellPrefix(cellContainer))
    if (isOutdatedBox || isOutdatedCell) keep(part)
  }
}

export function clearDrafts() {
  for (const field of all(FIELDS)) field.value = field.defaultValue
}
