// The static site: Python runs in a worker, which is started again if it dies or will not stop.
import {cacheName, keepForOffline} from "cutter/hosts/offline.mjs"
import {Python} from "cutter/hosts/python.mjs"
import {noteReplaying} from "cutter/hosts/replaying.mjs"
import {expectAnswer, setConnection, watchReloads} from "cutter/recovery.mjs"
import {dropUnfinished, work} from "cutter/work.mjs"

const PATIENCE = 1500 // ms for Python to hear a Cancel
const MOST_DEATHS = 3 // in a row
const DOWNLOAD = 0.8 // of the progress bar; the rest is Python starting
const GAVE_UP = {action: "gave_up", fields: {}}
const NEEDS_NO_WORDS = ["resume", "chunk", "cut", "ping"]

const byId = (id) => document.getElementById(id)
let site, python, resume, listener
let deaths = 0
let resumedAt = 0 // the number of the last action from before this Python started
let latest = 0

/** Starts Python at once. `channel` gives the page its end of the wire. */
export function siteHost() {
  site = {...JSON.parse(byId("site").textContent), store: cacheName()}
  for (const name in site.files) site.files[name] = new URL(site.files[name], location.href).href
  const trouble = byId("app").dataset.connection // from static_site/scripts/check.js
  if (trouble) setConnection(trouble)
  else start()
  return {showsOpening: ["", site.address].includes(location.search), channel}
}

function channel(given) {
  resume = given
  watchReloads()
  byId("stop").addEventListener("click", () => restart({leaveOut: true, closeTab: true}))
  addEventListener("pagehide", () => noteReplaying(false))
  const isReplaying = work.visit.unfinished.some(({action}) => action !== "visit")
  if (noteReplaying(isReplaying) && isReplaying) {
    dropActions(Infinity)
    resume({also: [GAVE_UP]})
  }
  return {send, listen: (heard) => (listener = heard)}
}

function start() {
  const bar = byId("starting").querySelector("progress")
  setConnection("starting")
  byId("starting").hidden = false
  bar.value = 0
  python = new Python(site, {
    progress: (fraction) => (bar.value = DOWNLOAD * fraction),
    ready() {
      setConnection("")
      expectAnswer(() => {})
      keepForOffline(Object.values(site.files)).catch(() => {})
    },
    text: hear,
    end,
  })
}

function send(text, {action, number}) {
  latest = number ?? latest
  if (action === "resume") resumedAt = number
  if (!NEEDS_NO_WORDS.includes(action)) byId("starting").classList.add("awaited")
  python?.send(text, number)
  if (action !== "cancel" || !python.isReady) return
  // Some browsers cannot pause a job, and some steps of a job cannot be paused in any.
  const asked = python
  setTimeout(() => python === asked && asked.heard < number && restart({leaveOut: true}), PATIENCE)
}

async function hear(text) {
  await listener(text) // the page takes in no message until its plots are ready
  if (work.visit.unfinished.length || !python.isReady) return
  byId("starting").hidden = true
  noteReplaying(false)
  if (latest > resumedAt) deaths = 0 // it has done something new, and lived
}

function end(isTooOld) {
  if (python.isReady && ++deaths < MOST_DEATHS) {
    const isAgain = deaths > 1
    return restart({leaveOut: isAgain, closeTab: isAgain, also: isAgain ? [GAVE_UP] : []})
  }
  byId("starting").hidden = true
  setConnection(isTooOld ? "old" : python.isReady ? "lost" : "unopened")
}

/** Can leave out the actions that Python had started on, and close the tab that it was filling. */
function restart({leaveOut = false, closeTab = false, also = []}) {
  python.stop()
  if (closeTab) work.visit.address = work.visit.address.replace(/&tab=[^&]*/, "")
  if (leaveOut) dropActions(Math.max(python.heard, resumedAt))
  byId("starting").classList.add("awaited")
  start()
  resume({also})
}

function dropActions(last) {
  work.visit.address ||= "?" // the arrival itself may be among them
  dropUnfinished(({number, action}) => number <= last && action !== "cut") // no cut is to blame
}
