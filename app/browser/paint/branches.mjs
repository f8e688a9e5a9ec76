// Which of a tree's branches can be seen at one zoom, in the pixels of an upright tree.
// A cluster's branch rises from its own join, then turns to meet its sibling's.

const NARROWEST = 2 // a cluster that spans fewer pixels is drawn as one stem

export function visibleBranches(scene, {along, up, spacing, width}) {
  const {n, x, y, start, size, left, right} = scene
  const [branches, taken, waiting] = [[], new Set(), [2 * n - 2]]
  while (waiting.length) {
    const parent = waiting.pop()
    const [joinX, top] = [along.pixel(x[parent]), up.pixel(y[parent])]
    for (const id of [left[parent - n], right[parent - n]]) {
      const [from, to] = [along.pixel(start[id] - 1), along.pixel(start[id] + size[id])]
      const opened = id >= n && size[id] * spacing >= NARROWEST && to > 0 && from < width
      if (opened) waiting.push(id)
      const stemX = along.pixel(x[id])
      if (Math.max(stemX, joinX) < 0 || Math.min(stemX, joinX) > width) continue
      const bottom = up.pixel(opened ? y[id] : 0)
      if (spacing < NARROWEST) {
        const pixels = [stemX, joinX, bottom / 2, top / 2].map(Math.round).join()
        if (taken.has(pixels)) continue
        taken.add(pixels)
      }
      branches.push({id, parent, opened, stemX, joinX, bottom, top})
    }
  }
  return branches
}
