// The assignment answers in the site's other tabs, open or closed. homework/resuming.py merges them.
import {otherTabs, unexpiredVisits} from "cutter/tabs.mjs"
import {work} from "cutter/work.mjs"

const THROTTLE_MS = 200
let serializedTabs = "[]"
let signature = "[]"

export const createSyncMessage = () => ({action: "sync_homework", fields: {tabs: serializedTabs}})

/** Reads the other tabs' answers. Resolves to whether they have changed since the last call. */
export async function loadSharedHomework() {
  const visits = work.tab ? [...(await unexpiredVisits())] : []
  const tabs = visits
    .filter(([id]) => id !== work.tab)
    .map(extractHomework)
    .filter(({homework, writes}) => homework || writes.length)
  const previousSignature = signature
  serializedTabs = JSON.stringify(tabs)
  // `used` changes with every gesture, so comparing it would make two open tabs sync for ever.
  signature = JSON.stringify(tabs.map(({used: _used, ...content}) => content))
  return signature !== previousSignature
}

/** Calls `onChange` whenever another tab has stored different answers. */
export function watchSharedHomework(onChange) {
  let isScheduled = false
  otherTabs.addEventListener("message", ({data}) => {
    if (isScheduled || (data !== "written" && data !== "forgot")) return
    isScheduled = true
    setTimeout(async () => {
      isScheduled = false
      if (await loadSharedHomework()) onChange()
    }, THROTTLE_MS)
  })
}

function extractHomework([, visit]) {
  const {version = 1, homework} = JSON.parse(visit.work || "{}")
  const assignment = new URLSearchParams(visit.shown).get("assignment") // version 1 writes lack it
  const writes = visit.unfinished
    .filter(({action}) => action === "write")
    .map(({fields}) => ({assignment, ...fields}))
  return {used: visit.used, version, homework, writes}
}
