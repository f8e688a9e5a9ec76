// What differs between the places where the page runs. Nothing else knows which this is.

import {watchFrame} from "cutter/hosts/frame.mjs"
import {servedChannel} from "cutter/hosts/served.mjs"
import {siteHost} from "cutter/hosts/site.mjs"
import {storedChannel} from "cutter/hosts/stored.mjs"

const ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
}

/** A message from its JSON, in which an array is its type and its bytes. */
export function decoded(text) {
  return JSON.parse(text, (_, value) => {
    if (!value?.dtype) return value
    const characters = atob(value.base64)
    const bytes = new Uint8Array(characters.length)
    for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at)
    return new ARRAYS[value.dtype](bytes.buffer)
  })
}

/** Panel's component calls `plugIn` with a channel that sends and receives text. */
const carried = new Promise((plugIn) => Object.assign(window, {plugIn}))

const asMessages = ({send, listen}) => ({
  send: (message) => send(JSON.stringify(message), message),
  listen: (listener) => listen((text) => listener(decoded(text))),
})

const inPage = decoded(document.getElementById("opening").textContent)

const createEmbeddedHost = () => ({
  ownsPage: false,
  opening: inPage,
  connect: () => carried.then(asMessages),
})

/**
 * `ownsPage`: whether the address and the storage are the app's to use.
 * `opening`: a first message that came inside the page.
 * `connect(painted, resume)`: resolves to a channel to Python, or to what stands in for it. A host
 * that starts Python again calls `resume`, which brings the new one to where the old one was.
 */
const HOSTS = {
  served: () => ({
    ownsPage: true,
    opening: inPage,
    connect: (painted) => servedChannel(carried, painted).then(asMessages),
  }),
  site: () => {
    const {showsOpening, channel} = siteHost()
    return {
      ownsPage: true,
      opening: showsOpening ? inPage : null,
      connect: async (_painted, resume) => asMessages(channel(resume)),
    }
  },
  embedded: createEmbeddedHost,
  notebook: createEmbeddedHost,
  stored: () => ({ownsPage: false, opening: null, connect: async () => storedChannel(inPage)}),
}

watchFrame()
export const host = HOSTS[document.documentElement.dataset.host]()
