// Beside each join of a small tree, its order or its height. An order is written as "3rd", so that
// it cannot be taken for the number of a cluster or of an observation.
import {shownHeight, showsNewestMerge} from "cutter/cut.mjs"
import {Room} from "cutter/paint/outlines.mjs"
import {label, theme} from "cutter/paint/theme.mjs"
import {textWidth} from "cutter/paint/type.mjs"
import {now} from "cutter/store.mjs"

const MOST_ORDERED = 30 // leaves
const MOST_LABELS = 80
const ENDINGS = {one: "st", two: "nd", few: "rd", other: "th"}
const ordinals = new Intl.PluralRules("en", {type: "ordinal"})

export function paintJoinLabels(tree, {texts}) {
  const {scene, step, future, layout} = now
  const byOrder = layout.joins === "order"
  if (layout.joins === "none" || (byOrder && (scene.n > MOST_ORDERED || tree.spacing < 13))) return
  const size = Math.max(10, Math.min(12, tree.spacing / 2.2)) * theme.scale
  const room = new Room(tree.width, tree.baseline - 6)
  const branches = new Room(tree.width, tree.baseline - 6)
  for (const {parent, stemX, joinX, bottom, top} of tree.branches) {
    if (!future && parent >= scene.n + step) continue
    branches.take(stemX, (bottom + top) / 2, 0, Math.abs(bottom - top))
    branches.take((stemX + joinX) / 2, top, Math.abs(stemX - joinX), 0)
  }
  if (!future) branches.take(tree.width / 2, tree.lineY, tree.width, 0) // it rests on the newest
  const last = (future ? scene.n - 1 : step) - 1
  for (let merge = last; merge >= Math.max(0, last - MOST_LABELS); merge--) {
    const id = scene.n + merge
    const text = byOrder
      ? merge + 1 + ENDINGS[ordinals.select(merge + 1)]
      : shownHeight(scene, scene.y[id], 3)
    const [width, height] = tree.turned([textWidth(text, size) + 2, size])
    // Best above the join, and to the side of its stem that faces away from its sibling.
    const [x, y] = tree.upright(id)
    const outward = scene.left[scene.absorbedBy[id]] === id ? -1 : 1
    const across = width / 2 + tree.thickness / 2 + 1
    const places = [outward, -outward].map((side) => [x + side * across, y - height / 2 - 2])
    const under = [x, y + height / 2 + 3]
    const clear = [...places, under].filter((each) => branches.isFree(each, width, height))
    const place = room.find([...clear, ...(byOrder ? places : [])], width, height)
    const style = merge === step - 1 && showsNewestMerge(now) ? "bold italic" : "italic"
    if (place) texts.push(label(place[0], place[1], text, size, {colour: theme.muted, style}))
  }
}
