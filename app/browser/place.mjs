// The visitor's place: the address, with the parts of it that only the browser knows.
import {host} from "cutter/host.mjs"
import {catchUpWithLastPage, replaceAddress} from "cutter/reloading.mjs"
import {keepAddress} from "cutter/work.mjs"

if (host.ownsPage) catchUpWithLastPage()

/** @type {(query: string) => Record<string, number[] | null>} */
let getViewParameters = () => ({})

export function setViewParameters(getter) {
  getViewParameters = getter
}

/** Python's `query`, with the parameters from view_parameters.mjs. */
export function address(query) {
  const parameters = Object.entries(getViewParameters(query)).filter(([, numbers]) => numbers)
  const toText = ([name, numbers]) => `&${name}=${encodeURIComponent(numbers.join("_"))}`
  return query + parameters.map(toText).join("")
}

let [fromPython, waiting] = ["", null]

/** Brings the address bar up to date, with Python's address if it has sent one. */
export function showAddress(latest = fromPython) {
  fromPython = latest
  if (!latest || !host.ownsPage || (isLink() && location.hash !== linkOnArrival)) return
  const shown = address(latest)
  if (shown === location.search + location.hash) return
  keepAddress(shown)
  try {
    replaceAddress(shown)
  } catch {
    showAddressSoon() // Safari allows only so many changes in ten seconds
  }
}

export function showAddressSoon() {
  clearTimeout(waiting)
  waiting = setTimeout(showAddress, 150)
}

export const isLink = () => /^#(own|assignment)=/.test(location.hash)
const linkOnArrival = location.hash
