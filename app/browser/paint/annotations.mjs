// What Python points out on the plots, from views/annotations.py, and the tree's inversions.
import {clusterOf, freshAnnotations} from "cutter/cut.mjs"
import {faded, marker, ring, theme} from "cutter/paint/theme.mjs"
import {now} from "cutter/store.mjs"

const MOST_INVERSIONS = 60

const chosenStyle = () => ({fill: faded(theme.ink, 0.12), colour: theme.ink, width: 2.5})

export function annotateScatter(scatter, {areas, lines, markers}) {
  const {plot, xs, ys, size} = scatter
  const {
    links = [],
    centres = [],
    rings = [],
    chosen = [],
    found = [],
    moved = [],
  } = freshAnnotations(now)
  for (const id of chosen) areas.push({...scatter.groups.outline(id, 6), ...chosenStyle()})
  const toPixels = ([x, y]) => [plot.x.pixel(x), plot.y.pixel(y)]
  const few = links.length < 3
  for (const [[x0, y0], [x1, y1]] of links.map((link) => link.map(toPixels))) {
    // On a number line the links would cover each other, so they arch.
    const rise = now.points.flat ? Math.min(34, 10 + Math.abs(x1 - x0) / 8) : 0
    const along = Array.from({length: rise ? 25 : 2}, (_, i) => (rise ? i / 24 : i))
    lines.push({
      xs: along.map((t) => x0 + t * (x1 - x0)),
      ys: along.map((t) => y0 + t * (y1 - y0) - rise * 4 * t * (1 - t)),
      colour: faded(theme.ink, few ? 1 : links.length > 16 ? 0.3 : 0.6),
      width: (few ? 2.5 : 1.25) * theme.scale,
    })
  }
  for (const [x, y] of centres.map(toPixels))
    markers.push({...ring(x, y, 20 * theme.scale), shape: "x", width: 3.5 * theme.scale})
  for (const row of rings) markers.push(ring(xs[row], ys[row], size + 12))
  for (const row of moved) markers.push({...ring(xs[row], ys[row], size + 6), width: 1.25})
  for (const row of found) {
    const number = now.scene.number[clusterOf(now.scene, now.step, row)]
    markers.push({...ring(xs[row], ys[row], size + 14), fill: theme.highlight})
    markers.push(marker(xs[row], ys[row], number, size))
  }
}

export function annotateDendrogram(tree, {areas, lines, markers}) {
  const {scene, step, future} = now
  const {rings = [], chosen = [], found = [], moved = [], meeting} = freshAnnotations(now)
  const ringOn = (id, size) => {
    const [x, y] = tree.upright(id)
    markers.push(ring(x, y, Math.max(9, Math.min(size * theme.scale, tree.spacing + 3))))
  }
  for (const id of chosen) areas.push({...tree.surround(id), ...chosenStyle()})
  for (const id of rings) ringOn(id, 24)
  for (const [x, y] of moved.map((row) => tree.upright(row)))
    markers.push({...ring(x, y, Math.max(6, tree.foot.markerSize + 3)), width: 1.25})
  for (const row of found) {
    areas.push({...tree.surround(row), fill: theme.highlight})
    if (!tree.foot.labels.depth) ringOn(row, 24)
  }
  if (meeting !== undefined) {
    for (const row of rings)
      lines.push({...climb(tree, row, meeting), colour: theme.ink, width: tree.thickness + 1})
    ringOn(meeting, 26)
  }
  const inverted = Array.from(scene.inversions)
    .filter((merge) => future || merge < step)
    .map((merge) => tree.upright(scene.n + merge))
    .filter(([x]) => x >= 0 && x <= tree.width)
  const look = {shape: "inverted_triangle", fill: theme.warning, colour: theme.paper, width: 1}
  for (const [x, y] of inverted.slice(-MOST_INVERSIONS))
    markers.push({x, y: y + 7 * theme.scale, size: 13 * theme.scale, ...look})
}

/** The path up the branches from a leaf to a join above it. */
function climb(tree, row, join) {
  const {n, absorbedBy} = now.scene
  const [x, y] = tree.upright(row)
  const path = {xs: [x], ys: [y]}
  for (let id = row; id < join;) {
    id = n + absorbedBy[id]
    const [joinX, joinY] = tree.upright(id)
    path.xs.push(path.xs.at(-1), joinX)
    path.ys.push(joinY, joinY)
  }
  return path
}
