// A reload asks for the address of the moment that it began, but the old page goes on working until
// the new one comes. So each page notes where it really ended, and the next starts from there.

const LEFT = "dendrogram-cutter-left"
const MOST_PASSED = 50
let passed = []

/** Changes the address bar, and remembers what it held. */
export function replaceAddress(address) {
  passed = [...passed.slice(-MOST_PASSED), location.href]
  history.replaceState(null, "", address)
}

/** To be called before anything reads the address. */
export function catchUpWithLastPage() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  )
  try {
    const left = JSON.parse(sessionStorage.getItem(LEFT))
    if (arrival?.type === "reload" && left?.passed.includes(location.href)) replaceAddress(left.at)
    addEventListener("pageshow", () => sessionStorage.removeItem(LEFT))
    addEventListener("pagehide", () =>
      sessionStorage.setItem(LEFT, JSON.stringify({at: location.href, passed})),
    )
  } catch {
    // Storage is refused, which the page says.
  }
}
