// Looking up a cut in the scene. Python has decided everything that is read here.

/** How many merges a line includes: the same search as Ruler.step_at. */
export function stepAt({thresholds}, height) {
  let [low, high] = [0, thresholds.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (thresholds[middle] <= height) low = middle + 1
    else high = middle
  }
  return low
}

let latest = {}

/** The ids of the clusters at a step, and the id of the cluster at each leaf position. */
export function partition(scene, step) {
  if (latest.scene !== scene || latest.step !== step) {
    const {n, start, size, absorbedBy} = scene
    const [clusters, owners] = [[], new Uint16Array(n)]
    for (let id = 0; id < n + step; id++) {
      if (absorbedBy[id] < step) continue
      clusters.push(id)
      owners.fill(id, start[id], start[id] + size[id])
    }
    latest = {scene, step, clusters, owners}
  }
  return latest
}

export function clusterOf(scene, step, id) {
  return partition(scene, step).owners[scene.start[id]]
}

/** What hovering lights: a join's own members, or the whole cluster of an observation. */
export function litCluster({scene, step, hover}) {
  return hover !== null && hover < scene.n ? clusterOf(scene, step, hover) : hover
}

export function members({start, size, leafOrder}, id) {
  return leafOrder.slice(start[id], start[id] + size[id])
}

export function holds({start, size}, cluster, id) {
  return start[id] >= start[cluster] && start[id] + size[id] <= start[cluster] + size[cluster]
}

/** A drawn height on the scale that is shown, which may fall as the tree rises. */
export function shownHeight({shown}, height, digits = 15) {
  const value = shown.offset ? Number((shown.offset + shown.factor * height).toFixed(11)) : height
  const whole = Math.abs(value) < 1e6 ? Math.abs(value).toFixed().length : 0
  return compact(Number(value.toPrecision(Math.max(digits, whole))))
}

/** The line's height. Where a step put it, Python has found how few digits keep that cut. */
export function heightText({scene, step, height, byLine}) {
  return byLine ? shownHeight(scene, height) : compact(scene.lineLabels[step])
}

/** The highlight belongs to stepping, and to the tab that explains a step. */
export function showsNewestMerge(now) {
  const isGrowing = now.stepping || !now.future || freshAnnotations(now).explainsMerge
  return now.step > 0 && now.stepping !== null && Boolean(isGrowing)
}

/** Python's annotations, unless the tree or the step has moved on since it made them. */
export function freshAnnotations({annotations, scene, step}) {
  return annotations.scene === scene.id && annotations.step === step ? annotations : {}
}

/** A number in full, or with an exponent where that saves a long run of zeros. */
export function compact(value) {
  const [plain, short] = [String(value), value.toExponential().replace("+", "")]
  return plain.length > 7 && short.length < plain.length ? short : plain
}

/** To a multiple of a power of ten. Going through text leaves no round-off in the digits. */
export function roundTo(exponent, value) {
  return Number(`${Math.round(value / 10 ** exponent)}e${exponent}`)
}
