// The Panel component's own script. It carries messages, and holds the page in a frame unless the
// page is already the window's.

/** Gives a page its end of the wire. Each showing of the component has a connection of its own. */
function connect(model, target) {
  const connection = crypto.getRandomValues(new Uint32Array(2)).join("-")
  let listener = (_text) => {}
  let sent = 0
  const hear = (message) => message.connection === connection && listener(message.text)
  model.on("msg:custom", hear)
  target.plugIn({
    send: (text) => model.send_msg({connection, place: sent++, text}),
    listen: (given) => (listener = given),
  })
  return () => {
    listener = () => {}
    model.send_msg({connection, text: null})
  }
}

/** The page travels gzipped and in base64, so that nothing in it can break out of a notebook. */
async function unpacked(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0))
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).text()
}

export function render({model}) {
  if (!model.page) return void connect(model, window)
  const frame = Object.assign(document.createElement("iframe"), {title: "Dendrogram cutter"})
  frame.style.cssText = "display: block; width: 100%; height: 100%; border: 0"
  let disconnect = () => {}
  // A frame loads again whenever its host moves it.
  frame.addEventListener("load", () => {
    disconnect()
    if ("plugIn" in frame.contentWindow) disconnect = connect(model, frame.contentWindow)
  })
  model.on("remove", () => disconnect())
  unpacked(model.page).then((html) => {
    const bokeh = [...document.scripts].find(({src}) => /\/bokeh(-[\w.]+)?(\.min)?\.js/.test(src))
    const tag = bokeh && `<script src="${bokeh.src}"></${"script"}>`
    frame.srcdoc = html.replace("<!--the host's BokehJS-->", () => tag)
  })
  return frame
}
