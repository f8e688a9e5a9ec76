// When the server is silent or gone, say so, wait for it, and reload. The plots go on working.
import {hasWork, work} from "cutter/work.mjs"

const PATIENCE = 3000 // ms of silence before asking whether the server is there, and again before saying so
const BUSY = 40_000 // a whole class arriving can keep a server from answering for a long while
const RETRY = 1000
const MOST_FALSE_STARTS = 3
const FALSE_STARTS = "dendrogram-cutter-false-starts"

let [state, timers, leftAt, hasAnswered, hasServer] = ["", [], -Infinity, false, false]

export const isLost = () => !["", "slow", "starting"].includes(state)

export function watchServer(socketClosed) {
  hasServer = true
  socketClosed.then(recover)
  addEventListener("offline", async () => (await answersWithin(BUSY)) || recover())
  addEventListener("beforeunload", () => (leftAt = performance.now()))
  watchReloads()
}

/** Reloads when the visitor asks to try again, or pastes another link over this one. */
export function watchReloads() {
  addEventListener("hashchange", () => location.reload())
  document.getElementById("retry").addEventListener("click", (event) => {
    event.preventDefault()
    location.reload()
  })
}

/** A dropped network can leave the socket open and mute for minutes, so silence is timed. */
export function expectAnswer(ping) {
  if (timers.length || isLost() || state === "starting") return
  timers = [
    setTimeout(ping, PATIENCE),
    setTimeout(() => show("slow"), 2 * PATIENCE),
    setTimeout(recover, BUSY),
  ]
}

export function heardAnswer() {
  timers.splice(0).forEach(clearTimeout)
  if (!hasAnswered && hasServer) countFalseStarts(() => 0)
  hasAnswered = true
  if (state === "slow" || !state) show("")
}

/** Stops timing the silence, and shows the banner's words for this state, if it has any. */
export function setConnection(newState) {
  timers.splice(0).forEach(clearTimeout)
  show(newState)
}

function show(newState) {
  state = document.getElementById("app").dataset.connection = newState
}

async function recover() {
  if (isLost() || !hasServer) return
  setConnection(hasAnswered ? "lost" : "unopened")
  if (!hasAnswered && countFalseStarts((count) => count + 1) > MOST_FALSE_STARTS) return
  // Firefox closes the socket as soon as the visitor sets off for another page.
  const isLeaving = () => performance.now() - leftAt < 5000
  const wouldLoseWork = () => hasWork() && !work.isKept
  do await new Promise((resolve) => setTimeout(resolve, RETRY * (1 + Math.random())))
  while (isLeaving() || !(await answersWithin(PATIENCE)))
  if (!wouldLoseWork()) location.reload()
}

/** So that a socket which can never open does not reload the page for ever. */
function countFalseStarts(change) {
  try {
    const count = change(Number(sessionStorage.getItem(FALSE_STARTS)))
    sessionStorage.setItem(FALSE_STARTS, count)
    return count
  } catch {
    return Infinity
  }
}

/** Asks for a script, since asking for the page would start a visit. */
async function answersWithin(milliseconds) {
  const {src} = [...document.scripts].find((script) => script.src.includes("bokeh.min.js"))
  const signal = AbortSignal.timeout(milliseconds)
  return fetch(src, {method: "HEAD", cache: "no-store", signal}).then(
    ({ok}) => ok,
    () => false,
  )
}
