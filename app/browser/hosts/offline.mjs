// Keeps the static site in the browser's cache, from which its service worker answers.

const home = () => new URL(".", location.href).href

/** Several sites may share a host, as on GitHub Pages, so each has a cache of its own. */
export const cacheName = () => `dendrogram-cutter ${home()}`

/** Rejects on plain http, and where storage is blocked or full. */
export async function keepForOffline(files) {
  await navigator.serviceWorker.register("service-worker.js")
  const cache = await caches.open(cacheName())
  for (const url of files) {
    if (!(await cache.match(url))) await cache.add(new Request(url, {cache: "force-cache"}))
  }
  // The earlier page and its files go only now, so that the cache always holds one whole site.
  const page = await (await fetch(location.pathname, {cache: "force-cache"})).text()
  if (!files.every((url) => page.includes(url.slice(home().length)))) return
  await cache.put(home(), new Response(page, {headers: {"Content-Type": "text/html"}}))
  for (const {url} of await cache.keys()) {
    if (url !== home() && !files.includes(url)) await cache.delete(url)
  }
  await navigator.serviceWorker.ready
  document.documentElement.dataset.offline = "ready"
}
