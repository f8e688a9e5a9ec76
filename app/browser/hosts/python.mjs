// One run of Python in a worker. Its other end is static_site/scripts/worker.mjs.
import {newName} from "cutter/tabs.mjs"

export class Python {
  isReady = false
  heard = 0 // the number of the latest action that it has started on
  #worker
  #waiting = []
  #hasEnded = false

  /** `on` has `progress(fraction)`, `ready()`, `text(text)` and `end(isTooOld)`. */
  constructor(site, on) {
    const name = `dendrogram-cutter-python-${newName()}`
    const end = (isTooOld = false) => {
      if (this.#hasEnded) return
      this.stop()
      on.end(isTooOld)
    }
    try {
      this.#worker = new Worker(site.files.worker, {type: "module"})
    } catch {
      queueMicrotask(end) // a sandboxed frame may have no workers
      return
    }
    this.#worker.onerror = (event) => {
      event.preventDefault()
      console.warn("Python stopped.", event.message)
      end()
    }
    this.#worker.onmessage = ({data}) => {
      if (this.#hasEnded) return
      if (data.text) on.text(data.text)
      if (data.heard) this.heard = data.heard
      if (data.progress) on.progress(data.progress)
      if (data.locked) navigator.locks.request(name, () => end())
      if (data.tooOld) end(true)
      if (data.ready) {
        this.isReady = true
        for (const message of this.#waiting.splice(0)) this.#worker.postMessage(message)
        on.ready()
      }
    }
    this.#worker.postMessage({site: {...site, name}})
  }

  send(text, number) {
    if (this.isReady) this.#worker.postMessage({text, number})
    else this.#waiting.push({text, number})
  }

  stop() {
    this.#hasEnded = true
    this.#worker?.terminate()
  }
}
