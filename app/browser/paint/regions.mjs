// Shows the HTML that Python renders. Elements are patched in place, which keeps the focus,
// the scroll position and half-typed text.
import {all, element, on} from "cutter/dom.mjs"
import {restoreDrafts} from "cutter/drafts.mjs"
import {restoreFocus} from "cutter/gestures/focus.mjs"
import {showEarlierWork} from "cutter/paint/earlier.mjs"
import {showProgress} from "cutter/paint/progress.mjs"

const unseen = new Set() // regions with something new, until the layout has shown them
let isLessonNew = false // whether a lesson's stop has opened since the last input
for (const type of /** @type {const} */ (["keydown", "pointerdown"]))
  on(document, type, () => (isLessonNew = false), {capture: true})

export function showRegions(regions) {
  const isLoading = element("app").matches(".loading")
  for (const [name, html] of Object.entries(regions)) {
    const [region] = all(`[data-region="${name}"]`)
    const before = headline(region)
    Idiomorph.morph(region, html, PATCHING)
    restoreDrafts(region)
    if (headline(region) === before) continue
    if (!isLoading) unseen.add(region)
    if (name === "lesson") isLessonNew = Boolean(region.firstElementChild)
  }
  queueMicrotask(revealRegions) // after the rest of this message has arranged the panes
  showProgress()
  if (!("panel" in regions)) return
  showEarlierWork()
  // What a tab points at may lie beyond the edge of a table, or of the tab itself.
  const {scrollX, scrollY} = window
  all("#panel [data-pointed]")[0]?.scrollIntoView({block: "nearest", inline: "nearest"})
  scrollTo(scrollX, scrollY) // on a phone, a step must not take the tree out of view
}

function revealRegions() {
  const shown = [...unseen].filter((region) => region.firstElementChild && region.checkVisibility())
  for (const region of shown) {
    unseen.delete(region)
    bringIntoView(region)
  }
  // A stop may open a tab too, but its text is to be read first.
  if (isLessonNew && shown.length) element("lesson").scrollIntoView({block: "nearest"})
  restoreFocus(shown)
}

const verdictIn = (region) => region.querySelector("[data-reveal]:has(.verdict, .problem)")

/** Changes when a region has something new to say, and not when it merely follows a step. */
const headline = (region) =>
  `${region.querySelector("[data-topic]")?.dataset.topic} ${verdictIn(region)?.textContent}`

// On a narrow screen, a panel or a bar can open where it would go unnoticed.
function bringIntoView(region) {
  if (!verdictIn(region)) region.scrollTop = 0
  ;(verdictIn(region) ?? region).scrollIntoView({block: "nearest"})
}

const PATCHING = {
  morphStyle: "innerHTML",
  callbacks: {
    // What has not changed is left alone, along with whatever has been typed into it.
    beforeNodeMorphed: (shown, wanted) =>
      !shown.isEqualNode(wanted) && !(wanted.id === shown.id && shown.dataset?.ownChildren === ""),
    // A box that sends each key must not be set back by the answer to an earlier one.
    beforeAttributeUpdated: (name, shown) =>
      name !== "open" && !(name === "value" && shown.matches("[data-live]:focus")),
  },
}
