// Restart, Back, Step, Play, the slider, and the typed height and K.
import {element, on} from "cutter/dom.mjs"
import {commit, moveToStep} from "cutter/gestures/moves.mjs"
import {showCut} from "cutter/paint/readouts.mjs"
import {now, update, watch} from "cutter/store.mjs"
import {sendAboutScene} from "cutter/wire.mjs"

export function goTo(step, also = {}) {
  moveToStep(step, {playing: false, ...also})
  commit()
}

export function watchTransport() {
  on(element("restart"), "click", () => goTo(0, {future: false}))
  on(element("back"), "click", () => goTo(now.step - 1))
  on(element("step"), "click", () => goTo(now.step + 1))
  on(element("play"), "click", () => update({playing: !now.playing}))
  on(element("merges"), "input", ({target}) => moveToStep(target.valueAsNumber, {playing: false}))
  on(element("merges"), "change", commit)
  on(element("future"), "change", ({target}) => {
    update({future: target.checked})
    commit()
  })
  on(element("k"), "change", ({target}) => {
    const k = target.valueAsNumber
    if (Number.isInteger(k) && k >= 1 && k <= now.scene.n) goTo(now.scene.n - k, {stepping: false})
    else refuse(`K must be a whole number in 1..${now.scene.n}.`)
  })
  on(element("height"), "change", ({target}) => {
    update({playing: false, stepping: false, refusal: ""})
    sendAboutScene("cut_at", {height: target.value}).then(showCut)
  })
  watch(["scene"], () => update({stepping: false}))
  watch(["playing"], () => now.playing && play())
}

function refuse(reason) {
  update({refusal: reason})
  showCut() // puts back what was typed over
}

let frame

function play() {
  const last = () => now.scene.n - 1
  const fromTheStart = now.step === last()
  if (fromTheStart) goTo(0, {future: false, playing: true})
  let [then, due] = [performance.now(), fromTheStart ? 0 : 1]
  const tick = () => {
    if (!now.playing) return
    const time = performance.now()
    due += (Math.min(time - then, 250) / 1000) * Number(element("speed").value)
    then = time
    if (due >= 1) {
      const step = now.step + Math.floor(due)
      due %= 1
      goTo(step, {playing: step < last()})
    }
    frame = requestAnimationFrame(tick)
  }
  cancelAnimationFrame(frame)
  tick()
}
