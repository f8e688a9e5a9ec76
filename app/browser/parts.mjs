// One tab's work as named parts, each stored as soon as it changes.
// The database drops writes that are still queued when the page goes. So until it has confirmed
// them they are also in sessionStorage, which is written at once but holds only a few megabytes.
import {SCOPE, UNSCOPED} from "cutter/scope.mjs"
import {readTab, writeTab} from "cutter/storage.mjs"

const UNCONFIRMED = `${SCOPE}-unconfirmed`
const LEGACY_UNCONFIRMED = `${UNSCOPED}-unconfirmed`
const MOST_CHARACTERS = 2 ** 20 // of a part that goes to sessionStorage

const isSmall = (value) =>
  (value?.text ?? (typeof value === "string" ? value : "")).length < MOST_CHARACTERS

export class Parts extends Map {
  #tab = null
  #unconfirmed = new Set()
  #changed = new Set() // since the write in progress began
  #isWriting = false
  #onWritten

  /** `onWritten` is told whether each write succeeded. */
  async open(tab, from, onWritten) {
    for (const [part, value] of from ? await readTab(from) : []) super.set(part, value)
    const late = [UNCONFIRMED, LEGACY_UNCONFIRMED]
      .map((key) => JSON.parse(sessionStorage.getItem(key)))
      .find((entry) => from && entry?.tab === from)
    ;[this.#tab, this.#onWritten] = [tab, onWritten]
    for (const [part, value] of late?.parts ?? []) this.set(part, value ?? undefined)
    if (from !== tab) this.writeAll()
    addEventListener("beforeunload", (event) => {
      if (![...this.#unconfirmed].every((part) => isSmall(this.get(part)))) event.preventDefault()
    })
  }

  /** With no value, deletes the part. */
  set(part, value) {
    if (value !== undefined) super.set(part, value)
    else if (!super.delete(part)) return this
    if (!this.#tab) return this
    this.#unconfirmed.add(part)
    if (!this.#changed.size) queueMicrotask(() => this.#write())
    this.#changed.add(part)
    this.#noteSoon()
    return this
  }

  writeAll() {
    for (const [part, value] of this) this.set(part, value)
  }

  async #write() {
    if (this.#isWriting || !this.#changed.size) return
    this.#isWriting = true
    this.#changed.clear()
    const parts = [...this.#unconfirmed].map((part) => [part, this.get(part)])
    const isWritten = await writeTab(this.#tab, parts).then(
      () => true,
      () => false,
    )
    if (isWritten) this.#unconfirmed = new Set(this.#changed)
    this.#isWriting = false
    this.#noteSoon()
    this.#onWritten(isWritten)
    this.#write()
  }

  #isNoting = false

  #noteSoon() {
    if (this.#isNoting) return
    this.#isNoting = true
    queueMicrotask(() => {
      this.#isNoting = false
      const parts = [...this.#unconfirmed].map((part) => [part, this.get(part)])
      try {
        sessionStorage.removeItem(UNCONFIRMED)
        if (parts.length && parts.every(([, value]) => isSmall(value)))
          sessionStorage.setItem(UNCONFIRMED, JSON.stringify({tab: this.#tab, parts}))
      } catch {
        // It is full. The database has these parts a moment later.
      }
    })
  }
}
