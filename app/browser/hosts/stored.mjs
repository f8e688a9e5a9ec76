// Stands in for Python in a downloaded page, for which it has worked out every tree beforehand.
import {stepAt} from "cutter/cut.mjs"
import {now} from "cutter/store.mjs"

export function storedChannel({trees, recipe, ...opening}) {
  let receive
  // There is no Python to read typed numbers.
  document.getElementById("height").setAttribute("type", "number")
  const treeFor = ({linkage, scale}) =>
    trees[linkage]?.[scale] ?? Object.values(trees[linkage] ?? {})[0]

  function answer(action, fields) {
    if (action === "resume") return {...treeFor(recipe), ...opening}
    if (action === "cut_at") {
      const {offset, factor} = now.scene.shown
      const height = (Number.parseFloat(fields.height) - offset) / factor
      if (!(height >= 0)) return {}
      return {cut: {step: stepAt(now.scene, height), height, byLine: true, future: true}}
    }
    const tree = action === "choose" && treeFor({...recipe, ...fields})
    if (!tree) return {}
    Object.assign(recipe, fields)
    return {...tree, cut: {height: tree.scene.lines[now.step], byLine: false}}
  }

  return {
    listen: (listener) => (receive = listener),
    send: ({action, fields, number}) => receive({...answer(action, fields), saved: {done: number}}),
  }
}
