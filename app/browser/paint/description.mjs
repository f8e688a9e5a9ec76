// The plots in words, for a screen reader.

import {heightText, members, partition} from "cutter/cut.mjs"
import {element} from "cutter/dom.mjs"
import {counted} from "cutter/paint/readouts.mjs"
import {now, watch} from "cutter/store.mjs"

const MOST = 12

export function describePlots() {
  watch(["scene", "points", "layout", "step", "height", "dragging"], () => {
    const {scene, points, step, dragging} = now
    if (dragging) return
    const {clusters} = partition(scene, step)
    const listed = clusters.toSorted((a, b) => scene.number[a] - scene.number[b]).slice(0, MOST)
    const sentences = listed.map((id, i) => {
      const labels = Array.from(members(scene, id).slice(0, MOST), (row) => points.labels[row])
      return `Cluster ${i + 1} holds ${labels.join(", ")}${scene.size[id] > MOST ? ` and ${scene.size[id] - MOST} more` : ""}.`
    })
    const cut = scene.hidesMerges ? "" : `, cut at height ${heightText(now)}`
    element("dendrogram-text").textContent =
      `A tree of ${counted(scene.n, "observation")}${cut}, in ${counted(clusters.length, "cluster")}. ${scene.axis}.`
    element("scatter-text").textContent =
      now.layout.second === "heat"
        ? "The data as a heat map, with a row for each leaf."
        : `The observations by ${points.titles.filter(Boolean).join(" and ")}, coloured by cluster.`
    element("clusters-text").hidden = now.layout.away.length === 2
    element("clusters-text").textContent =
      sentences.join(" ") +
      (clusters.length > MOST ? ` There are ${clusters.length - MOST} more clusters.` : "")
  })
}
