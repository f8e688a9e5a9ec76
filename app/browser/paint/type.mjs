// Measuring text, and fitting names into a width.

const gauge = document.createElement("canvas").getContext("2d")
const letters = (text) => Array.from(new Intl.Segmenter().segment(text), (each) => each.segment)

export function textWidth(text, size) {
  gauge.font = `${size}px Inter, system-ui, sans-serif`
  return gauge.measureText(text).width
}

export const widest = (texts, size) => Math.max(0, ...texts.map((text) => textWidth(text, size)))

/** Whole if they fit. If not, each loses just enough: first of what they all share, then its middle. */
export function fitted(texts, size, width) {
  if (widest(texts, size) <= width) return texts
  const spelt = texts.map(letters)
  const [first] = spelt
  const shortest = Math.min(...spelt.map(({length}) => length))
  let shared = 0
  while (shared < shortest - 1 && spelt.every((each) => each[shared] === first[shared])) shared++
  const droppable = texts.length > 1 && shared > 6 ? shared - 3 : 0
  return spelt.map((each) => {
    for (let dropped = 0; ; dropped++) {
      const text = dropped ? dropLetters(each, dropped, droppable) : each.join("")
      if (each.length - dropped < 3 || textWidth(text, size) <= width) return text
    }
  })
}

/** Drops `count` letters, from the end of the first `prefixLength`, and then from the rest's middle. */
function dropLetters(spelt, count, prefixLength) {
  const rest = spelt.slice(prefixLength)
  if (count <= prefixLength) return [...spelt.slice(0, prefixLength - count), "…", ...rest].join("")
  const kept = spelt.length - count
  const head = Math.ceil(kept * 0.6)
  const ends = [...rest.slice(0, head), "…", ...rest.slice(rest.length - kept + head)]
  return (prefixLength ? "…" : "") + ends.join("")
}

/** Broken between words into lines, any of which is too wide only if it is one word. */
export function wrapped(text, size, width) {
  const lines = []
  for (const word of text.split(/(?<=[ _-])/)) {
    const longer = (lines.at(-1) ?? "") + word
    if (lines.length && textWidth(longer.trim(), size) <= width) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines.map((line) => line.trim())
}
