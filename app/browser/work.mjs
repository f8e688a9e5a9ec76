// What the visitor has made: Python's latest saved work, the actions that Python has not yet
// finished, the files that either refers to, and half-typed text. See docs/saved-work.md.
import {Parts} from "cutter/parts.mjs"
import {requestPersistence} from "cutter/persistence.mjs"
import {deleteAll, openStorage} from "cutter/storage.mjs"
import {findTab, otherTabs} from "cutter/tabs.mjs"

const blank = () => ({work: "", files: [], title: "", address: "", shown: "", unfinished: []})

/** `isKept` is false while the browser refuses to store any of it. */
export const work = {tab: null, visit: blank(), parts: new Parts(), isKept: true}

let forgottenAt = 0

/** Resolves to whether the same visitor has just reloaded the page. */
export async function openWork({isLink}) {
  try {
    await openStorage()
    const {tab, from, isReload} = await findTab({isLink})
    await work.parts.open(tab, from, onWritten)
    Object.assign(work, {tab, visit: work.parts.get("visit") ?? blank()})
    otherTabs.addEventListener("message", ({data}) => data === "forgot" && work.parts.writeAll())
    return isReload
  } catch {
    setKept(false)
    return false
  }
}

export const hasWork = () =>
  Boolean(work.visit.work) || [...work.parts.keys()].some((part) => part !== "visit")

/** Sets a part, or with no value deletes it. */
export function keep(part, value) {
  work.parts.set(part, value)
  keepVisit()
}

export function keepAddress(shown) {
  work.visit.shown = shown
  keepVisit()
}

/** Until Python has finished it, an action is done again after a reload. */
export function keepUnfinished(message) {
  const {unfinished} = work.visit
  if (message.action === "cut" && unfinished.at(-1)?.action === "cut") unfinished.pop()
  unfinished.push(message)
  keepVisit()
}

/** Python's work, which holds every action up to the one numbered `done`. */
export function keepSaved({done, contents = {}, isWorthPersisting = false, ...saved}, address) {
  if (done < forgottenAt) return
  Object.assign(work.visit, saved, {address})
  for (const [name, content] of Object.entries(contents)) work.parts.set(`file/${name}`, content)
  removeUnfinished(({number}) => number <= done)
  if (isWorthPersisting && work.tab) requestPersistence()
}

/** The actions that pass the test will not be done again, and the files that only they need go. */
export function dropUnfinished(isDropped) {
  // Skipping that one would show a student's answers to the next visitor.
  removeUnfinished((message) => message.action !== "suspend_homework" && isDropped(message))
}

function removeUnfinished(isDropped) {
  const {visit, parts} = work
  visit.unfinished = visit.unfinished.filter((message) => !isDropped(message))
  const needed = [...visit.files, ...visit.unfinished.map(({fields}) => fields.upload)]
  for (const name of keptFiles()) if (!needed.includes(name)) parts.set(`file/${name}`)
  keepVisit()
}

export const keptFiles = () =>
  [...work.parts.keys()].flatMap((part) => part.match(/^file\/(.*)/)?.[1] ?? [])

/** Deletes all the work in this browser. Other tabs that are open then write theirs again. */
export async function forgetWork(actionNumber) {
  forgottenAt = actionNumber
  work.visit = blank()
  for (const part of work.parts.keys()) work.parts.set(part)
  if (!work.tab) return
  await deleteAll()
  otherTabs.postMessage("forgot")
}

/** A visitor who only looks at examples leaves nothing behind. */
function keepVisit() {
  const isWorthKeeping = hasWork() || work.visit.unfinished.some(({action}) => action !== "visit")
  work.parts.set(
    "visit",
    isWorthKeeping ? Object.assign(work.visit, {used: Date.now()}) : undefined,
  )
}

function onWritten(isWritten) {
  setKept(isWritten)
  if (isWritten) otherTabs.postMessage("written")
}

function setKept(isKept) {
  work.isKept = isKept
  document.getElementById("app").classList.toggle("unkept", !isKept)
}
