// Small things that this browser remembers. Where storage is forbidden, as in some course sites'
// frames, they last until the page closes.

const unsaved = new Map()
const keyOf = (name) => `dendrogram-cutter-${name}`

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)))
  } catch {
    return unsaved.get(name)
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value))
  } catch {
    unsaved.set(name, value)
  }
}
