// Starts Python in a worker, and carries its messages. The other end is browser/hosts/python.mjs.

let receive

self.onmessage = ({data}) => {
  if (data.site) return void start(data.site).catch(reportError)
  if (data.number) postMessage({heard: data.number})
  receive(data.text)
}

// Python catches its own errors. One that gets this far has broken the runtime.
self.onunhandledrejection = (event) => {
  event.preventDefault()
  reportError(event.reason)
}

async function start({files, bytes, lock, store, name}) {
  // The browser frees this however the worker ends, and so the page learns of a silent end.
  navigator.locks
    ?.request(name, () => new Promise(() => postMessage({locked: true})))
    .catch(() => {})
  const cache = await openCache(store)
  let arrived = 0
  const count = (size) => postMessage({progress: (arrived += size) / bytes})
  const [python, library, packages] = [files.python, files.library, files.packages].map((url) =>
    download(url, cache, count),
  )
  const [{loadPyodide}, runtime] = await Promise.all([import(files.loader), import(files.runtime)])
  if (!WebAssembly.validate(await python)) return postMessage({tooOld: true})
  const addresses = [addressOf(await python, "application/wasm"), addressOf(await library)]
  const pyodide = await loadPyodide({
    indexURL: `${addresses[0]}#`, // Pyodide adds its file's name, which the # makes harmless
    stdLibURL: addresses[1],
    createPyodideModule: runtime.default,
    lockFileContents: lock,
    env: {PYTHONDONTWRITEBYTECODE: "1"},
  })
  addresses.forEach(URL.revokeObjectURL)
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]")
  pyodide.unpackArchive(await packages, "zip", {extractDir})
  // A downloaded page holds BokehJS, which the browser already has.
  const bokeh = await fetchKept(files.bokeh, cache)
  const host = pyodide.pyimport("dendrogram_cutter.hosts.worker")
  receive = await host.start((text) => postMessage({text}), await bokeh.text())
  postMessage({ready: true})
}

const addressOf = (content, type = "") => URL.createObjectURL(new Blob([content], {type}))

/** There is none on plain http, or where storage is blocked. */
async function openCache(store) {
  try {
    return await caches.open(store)
  } catch {
    return null
  }
}

async function fetchKept(url, cache) {
  const response = (await cache?.match(url)) ?? (await fetch(url))
  if (!response.ok) throw new Error(`${url} gave ${response.status}`)
  return response
}

/** A gzipped file's contents. It is kept as it arrives, so that no later visit fetches it. */
async function download(url, cache, count) {
  const response = await fetchKept(url, cache)
  const copy = cache && !(await cache.match(url)) && response.clone()
  const counter = new TransformStream({
    transform(chunk, stream) {
      count(chunk.length)
      stream.enqueue(chunk)
    },
  })
  const plain = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))
  try {
    const content = await new Response(plain).arrayBuffer()
    if (copy) cache.put(url, copy).catch(() => {}) // only once it has proved to be whole
    return content
  } catch (error) {
    await cache?.delete(url)
    throw error
  }
}
