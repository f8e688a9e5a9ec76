// Which saved work is this tab's. A tab never writes to another's, but may start from a copy.
import {SCOPE, UNSCOPED} from "cutter/scope.mjs"
import {deleteTab, readVisits} from "cutter/storage.mjs"

const KEPT_FOR = 30 * 24 * 3600 * 1000 // ms since the work was last open
const MAX_RELOAD_MS = 60_000 // some browsers report a restored session as a reload
const [TAB, IS_OPEN, CLOSED_AT] = ["tab", "tab-is-open", "closed-at"].map(
  (key) => `${SCOPE}-${key}`,
)
const LEGACY_TAB = `${UNSCOPED}-tab`

export const newName = () => crypto.getRandomValues(new Uint32Array(2)).join("-")
export const otherTabs = new BroadcastChannel(SCOPE)

/**
 * Resolves to this `tab`'s name, the tab whose work it starts `from`, if any, and `isReload`:
 * whether the same visitor has just reloaded this page. Also deletes what has expired.
 */
export async function findTab({isLink}) {
  const visits = await unexpiredVisits()
  const [before, isCopy] = [sessionStorage.getItem(TAB), sessionStorage.getItem(IS_OPEN)]
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  )
  const isReloadNavigation = navigation?.type === "reload"
  const closedFor = performance.timeOrigin - Number(sessionStorage.getItem(CLOSED_AT))
  const isReload = isReloadNavigation && !isCopy && closedFor < MAX_RELOAD_MS
  // A link brings other data, so the tab's earlier work is left as it was, under its old name.
  const tab = before && !isCopy && !isLink ? before : newName()
  sessionStorage.setItem(TAB, tab)
  // A duplicated tab inherits this mark. So does one that crashed, and a copy does it no harm.
  const markOpen = () => sessionStorage.setItem(IS_OPEN, "1")
  markOpen()
  addEventListener("pageshow", markOpen)
  addEventListener("pagehide", () => {
    sessionStorage.removeItem(IS_OPEN)
    sessionStorage.setItem(CLOSED_AT, String(Date.now()))
  })
  otherTabs.addEventListener("message", ({data}) => data === "who" && otherTabs.postMessage({tab}))
  const legacyTab = isReloadNavigation ? sessionStorage.getItem(LEGACY_TAB) : null
  const from = isLink ? null : (before ?? legacyTab ?? (await lastToShowThis(visits)))
  return {tab, from, isReload}
}

/** The tabs that have work, the latest first. */
export async function unexpiredVisits() {
  const visits = await readVisits()
  const isExpired = ([, visit]) => !(visit.used > Date.now() - KEPT_FOR)
  await Promise.all(visits.filter(isExpired).map(([tab]) => deleteTab(tab)))
  return new Map(visits.filter((each) => !isExpired(each)).sort(([, a], [, b]) => b.used - a.used))
}

/** Reloads this tab on a copy of another's work. */
export function continueFrom(tab, address) {
  sessionStorage.setItem(TAB, tab)
  addEventListener("pagehide", () => sessionStorage.setItem(IS_OPEN, "1"))
  history.replaceState(null, "", address)
  location.reload()
}

/** A new tab on the address of a lesson or of some data carries on with that work. */
async function lastToShowThis(visits) {
  const subject = (query) => {
    const values = new URLSearchParams(query)
    return values.get("lesson") ?? (values.has("data") && `${values.get("data")}`)
  }
  const wanted = subject(location.search)
  // Legacy work may be another site's, where `data=own` names other data.
  const alike = [...visits].filter(([, {shown, isLegacy}]) =>
    isLegacy && wanted === "own" ? shown === location.search : wanted && subject(shown) === wanted,
  )
  if (!alike.length) return null
  if (/^(own|upload|earlier-\d+)$|-edited$/.test(wanted)) {
    return (alike.find(([, {shown}]) => shown === location.search) ?? alike[0])[0]
  }
  const open = new Set()
  otherTabs.addEventListener("message", ({data}) => open.add(data.tab))
  otherTabs.postMessage("who")
  await new Promise((resolve) => setTimeout(resolve, 250))
  return alike.find(([tab]) => !open.has(tab))?.[0] ?? null
}
