// Leaf labels: level if they can be, turned if they must be, and left out when there is no room.
import {theme} from "cutter/paint/theme.mjs"
import {fitted, widest} from "cutter/paint/type.mjs"

export const SMALLEST_TYPE = 8
const MIN_SHRUNK_TYPE = 10 // pixels; names shrink this far before any is cut short

/** `depth` is the room that they take beyond the leaves, which for turned ones is `maxDepth` at most. */
export function leafLabels(rows, labels, spacing, maxDepth, isSideways) {
  if (spacing < SMALLEST_TYPE) return {shown: [], size: 0, style: {}, drop: 0, depth: 0}
  const texts = rows.map((row) => labels[row])
  const listed = (fit) => rows.map((row, at) => ({row, text: fit[at]}))
  const sizes = isSideways ? [] : [17 * theme.scale, 14 * theme.scale, 12 * theme.scale, 12, 10]
  const level = sizes.find((size) => widest(texts, size) + size / 8 <= spacing)
  if (level)
    return {shown: listed(texts), size: level, style: {}, drop: level * 0.65, depth: level * 1.3}

  // A name that is lit turns bold, and so wider.
  const maxWidth = (maxDepth - 3) / 1.06
  let size = Math.min(15 * theme.scale, Math.floor(spacing + 0.6))
  while (size > MIN_SHRUNK_TYPE && widest(texts, size) > maxWidth) size = Math.ceil(size) - 1
  const fit = fitted(texts, size, maxWidth)
  const style = isSideways ? {align: "left"} : {angle: Math.PI / 2, align: "right"}
  return {shown: listed(fit), size, style, drop: 0, depth: widest(fit, size) * 1.06 + 3}
}
