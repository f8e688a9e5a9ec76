// What is on screen now. Gestures and messages write here, and the painters watch.

export const now = {
  /** @type {import("./messages").Scene} */
  scene: null,
  /** @type {import("./messages").Points} */
  points: null,
  /** @type {import("./messages").HeatMap} */
  heat: null,
  /** @type {import("./messages").Layout} */
  layout: null,
  /** @type {import("./messages").Annotations} */
  annotations: {},
  /** @type {Partial<import("./messages").Ties>} */
  ties: {},
  /** @type {import("./messages").File} */
  file: null,
  step: 0,
  height: 0,
  future: true, // whether merges to come are shown
  hover: null, // the id of the join or observation under the pointer
  hoverFeature: null, // and on the heat map, the feature
  byLine: false, // whether the cut was set by its height, not by its step
  stepping: false, // whether it was last moved a merge at a time
  serial: 0, // counts the cuts that Python has sent
  refusal: "", // why a typed height or K was not taken
  theme: "",
  viewport: 0, // counts the changes of zoom and of the panes' sizes
  dragging: false,
  held: null, // the point that is being dragged, and where it has got to
  playing: false,
}

const watchers = new Set()

export function watch(names, callback) {
  const watcher = {names, callback}
  watchers.add(watcher)
  return () => watchers.delete(watcher)
}

export function update(changes) {
  const changed = Object.keys(changes).filter((name) => now[name] !== changes[name])
  Object.assign(now, changes)
  if (!now.scene) return
  for (const watcher of [...watchers]) {
    if (watcher.names.some((name) => changed.includes(name))) tell(watcher, changed)
  }
}

const failing = new Set()

/** A painter that fails costs its own part of the page alone, and starts afresh next time. */
function tell(watcher, changed) {
  try {
    watcher.callback(failing.delete(watcher) ? watcher.names : changed)
  } catch (error) {
    failing.add(watcher)
    reportError(error)
  }
  const message = document.getElementById("painting-fault")
  if (message.hidden !== !failing.size) message.hidden = !failing.size
}
