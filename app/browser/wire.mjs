// Messages to and from Python. Its other end is session/session.py.
import {host} from "cutter/host.mjs"
import {showRegions} from "cutter/paint/regions.mjs"
import {isLink, showAddress} from "cutter/place.mjs"
import {expectAnswer, heardAnswer, isLost} from "cutter/recovery.mjs"
import {
  createSyncMessage,
  loadSharedHomework,
  watchSharedHomework,
} from "cutter/shared_homework.mjs"
import {now, update} from "cutter/store.mjs"
import {newName} from "cutter/tabs.mjs"
import {
  forgetWork,
  hasWork,
  keep,
  keepAddress,
  keepSaved,
  keepUnfinished,
  keptFiles,
  openWork,
  work,
} from "cutter/work.mjs"

const CHUNK = 2 ** 19 // characters of base64; a whole file in one message would break the socket
const CHANGES_NOTHING = ["download", "print_out"]
const sending = document.getElementById("sending")
const awaited = new Map() // by an action's number, what to call when Python has finished it
const waiting = [] // messages from before there was a channel
let channel
let count = 0

/** Shows the page's opening once the plots are `ready`, and then connects. */
export async function connect(ready) {
  const {versions = {}, ...opening} = (!isLink() && host.opening) || {}
  if (host.ownsPage) await arrive()
  resume({versions})
  if (host.ownsPage) watchSharedHomework(syncHomework)

  const shown = ready.then(() => opening.scene && receive(opening))
  const drawn = shown.then(
    () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  )
  // A tab in the background draws no frames, and must connect all the same.
  const painted =
    opening.scene && Promise.race([drawn, new Promise((resolve) => setTimeout(resolve, 1000))])
  channel = await host.connect(painted, resume)
  channel.listen((message) => {
    heardAnswer()
    return shown.then(() => receive(message))
  })
  waiting.splice(0).forEach(transmit)
}

const visit = (address, also) => ({action: "visit", fields: {address, arriving: "", ...also}})

/** Opens this tab's work, and adds the page's address to the actions that are still to be done. */
async function arrive() {
  const fragment = new URLSearchParams(location.hash.slice(1))
  // An assignment joins the work, and replaces none.
  const isReload = await openWork({isLink: fragment.has("own")})
  await loadSharedHomework()
  const {shown, unfinished} = work.visit
  const hasUnfinished = unfinished.length > 0
  count = unfinished.at(-1)?.number ?? 0
  // After any navigation but a reload, the visitor may be another student.
  if (!isReload && hasWork())
    keepUnfinished({action: "suspend_homework", fields: {}, number: ++count})
  // An address from before a reload is older than the actions that were never finished.
  if (hasUnfinished && shown === location.search) return
  const holds = fragment.has("own") ? "own" : "assignment"
  const packed = fragment.get(holds)
  const arrival = visit(location.search, {
    ...(packed && {upload: newName(), holds}),
    ...(shown !== location.search && {external: ""}), // the stored work did not write this address
  })
  if (!hasUnfinished) work.visit.address = ""
  keepUnfinished({...arrival, number: ++count})
  if (packed) keep(`file/${arrival.fields.upload}`, packed)
  keepAddress(location.search)
}

/** Brings a Python that knows nothing to where this tab is. It then does the actions in `also`. */
function resume({versions = {}, also = []} = {}) {
  const {work: saved, address, unfinished} = work.visit
  const messages = [
    ...(saved ? [{action: "restore", fields: {work: saved}}] : []),
    ...(work.tab ? [createSyncMessage()] : []),
    ...(address ? [visit(address)] : []),
    // These cuts were painted for an earlier Python, so this one needs to send them back.
    ...unfinished.map((each) =>
      each.action === "cut" ? {...each, fields: {...each.fields, serial: -1}} : each,
    ),
    ...also,
  ]
  const files = keptFiles()
  waiting.length = 0 // they are among the unfinished
  files.forEach(sendFile)
  const given = JSON.stringify({messages, files, versions})
  transmit({action: "resume", fields: {given}, number: count})
}

/** Resolves once Python has finished the action, and the page shows what came of it. */
export function send(action, fields = {}, also = {}) {
  if (CHANGES_NOTHING.includes(action)) return Promise.resolve(transmit({action, fields, ...also}))
  const message = {action, fields, ...also, number: ++count}
  keepUnfinished(message)
  transmit(message)
  return new Promise((resolve) => awaited.set(message.number, resolve))
}

/** For what only makes sense on the tree now shown: Python drops it if that tree has gone. */
export function sendAboutScene(action, fields) {
  return send(action, fields, {scene: now.scene.id})
}

/** An action with a file, given in base64. The file is kept here before it is sent. */
export function sendWithFile(action, fields, base64) {
  const upload = newName()
  const message = {action, fields: {...fields, upload}, number: ++count}
  keepUnfinished(message)
  keep(`file/${upload}`, base64)
  sendFile(upload)
  transmit(message)
}

export async function forget() {
  await Promise.all([forgetWork(count + 1), send("forget")])
  await loadSharedHomework()
  syncHomework()
}

/** Numbered so that it follows `resume`, but not stored, since `resume` sends the latest. */
function syncHomework() {
  transmit({...createSyncMessage(), number: ++count})
}

function sendFile(upload) {
  const base64 = work.parts.get(`file/${upload}`)
  sending.hidden = isLost()
  for (let at = 0; at < base64.length; at += CHUNK) {
    const fields = {upload, offset: String((at / 4) * 3), data: base64.slice(at, at + CHUNK)}
    transmit({action: "chunk", fields})
  }
}

function transmit(message) {
  if (isLost()) return
  expectAnswer(ping)
  if (channel) channel.send(message)
  else waiting.push(message)
}

const ping = () => transmit({action: "ping", fields: {}})

function receive({scene, points, cut, regions, address, saved, alive, ...rest}) {
  if (saved) keepSaved(saved, address)
  if (work.visit.unfinished.length) expectAnswer(ping)
  if (alive) return
  sending.hidden = true // answers queue behind the chunks
  if (regions) showRegions(regions)
  update({
    ...(points && {points, playing: false}),
    ...(scene && {scene, hover: null}),
    ...rest,
    ...cut,
  })
  if (address || scene) document.getElementById("app").classList.remove("loading")
  if (address) showAddress(address)
  for (const [number, resolve] of saved ? awaited : []) {
    if (number <= saved.done && awaited.delete(number)) resolve()
  }
}
