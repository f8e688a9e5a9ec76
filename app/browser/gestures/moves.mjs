// The two ways to move the cut. Each paints at once; `commit` then tells the server.
import {stepAt} from "cutter/cut.mjs"
import {now, update} from "cutter/store.mjs"
import {sendAboutScene} from "cutter/wire.mjs"

export function moveToStep(wanted, also = {}) {
  const step = Math.min(now.scene.n - 1, Math.max(0, wanted))
  update({refusal: ""})
  if (now.scene.hidesMerges) {
    // The browser has not been told what comes next, so Python must make this step.
    sendAboutScene("cut", {step, future: "0"})
    return update({playing: also.playing ?? now.playing})
  }
  update({step, height: now.scene.lines[step], byLine: false, stepping: true, hover: null, ...also})
}

export function moveToHeight(height) {
  update({
    step: stepAt(now.scene, height),
    height,
    byLine: true,
    stepping: false,
    future: true,
    hover: null,
    playing: false,
    refusal: "",
  })
}

const QUIET = 120 // ms between messages, when steps come thick and fast
let [waiting, owed] = [false, false]

export function commit() {
  owed = waiting
  if (waiting) return
  const {step, height, byLine, future, dragging, serial} = now
  if (dragging || now.scene.hidesMerges) return // a drag commits on its release
  sendAboutScene("cut", {...(byLine ? {height} : {step}), future: future ? "1" : "0", serial})
  waiting = true
  setTimeout(() => {
    waiting = false
    if (owed) commit()
  }, QUIET)
}
