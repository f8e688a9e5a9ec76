// Answers from the cache that browser/hosts/offline.mjs fills, so that the site needs no network.

const PATIENCE = 3000 // ms to wait for the server's page, if there is one in the cache
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self))
const {scope} = worker.registration
const kept = (url) => caches.match(url, {cacheName: `dendrogram-cutter ${scope}`}).catch(() => null)

worker.addEventListener("install", () => worker.skipWaiting())
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()))
worker.addEventListener("fetch", (event) => {
  const {request} = event
  const url = request.url.split(/[?#]/)[0]
  if (request.mode === "navigate" && [scope, `${scope}index.html`].includes(url)) {
    event.respondWith(latestPage(url))
  } else if (url.startsWith(`${scope}files/`)) {
    event.respondWith(kept(url).then((response) => response ?? fetch(request)))
  }
})

/** The server is always asked, so that a rebuilt site is seen at once. */
async function latestPage(url) {
  const fresh = fetch(url, {cache: "no-cache", redirect: "manual"})
  const answer = fresh.catch(() => null)
  const old = await kept(scope)
  if (!old) return fresh
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE))
  const response = await Promise.race([answer, timeout])
  return response && response.status < 500 ? response : old
}
