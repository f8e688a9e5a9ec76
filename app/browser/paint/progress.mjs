// Which stops of the lessons are done. It is kept in this browser, and never sent.
import {all} from "cutter/dom.mjs"
import {recall, remember} from "cutter/preferences.mjs"
import {SITE_PATH} from "cutter/scope.mjs"

const PROGRESS = `progress ${SITE_PATH}`
const LEGACY_PROGRESS = "progress" // shared by the whole origin, and only read

export function showProgress() {
  const finished = all("[data-done]")[0]?.dataset.done
  const buttons = all("[data-lesson]")
  if (!finished && !buttons.length) return
  const done = new Set(recall(PROGRESS) ?? recall(LEGACY_PROGRESS))
  if (finished) remember(PROGRESS, [...done.add(finished)])
  for (const button of buttons) {
    const {lesson, stops} = button.dataset
    const left = Array.from({length: Number(stops)}, (_, i) => i + 1).filter(
      (stop) => !done.has(`${lesson}/${stop}`),
    )
    if (left.length === Number(stops)) continue
    button.querySelector("small").textContent = left.length
      ? `${Number(stops) - left.length} of ${stops} done`
      : "✓ done"
    button.value = `?lesson=${lesson}&stop=${left[0] ?? 1}`
  }
}
