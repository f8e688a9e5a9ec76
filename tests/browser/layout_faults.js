// Lists whatever is clipped, overlapped or out of reach on the page.
;() => {
  const faults = []
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter(
      (each) =>
        each.checkVisibility({visibilityProperty: true}) &&
        !each.closest(".unseen, .messages") &&
        getComputedStyle(each).clipPath === "none",
    )
  const named = (each) =>
    `${each.localName}#${each.id} “${(each.ariaLabel ?? each.textContent).trim().slice(0, 30)}”`

  const page = document.documentElement
  const isPhone = innerWidth < 720 || innerHeight < 480
  if (page.scrollWidth > innerWidth || (page.scrollHeight > innerHeight && !isPhone))
    faults.push(`the page scrolls: ${page.scrollWidth} × ${page.scrollHeight}`)

  // A control is reached, after scrolling its own pane, where a click on it lands on it.
  for (const control of shown("button, select, input, textarea, summary, #knob")) {
    if (isPhone || control.closest("#panel, #lesson")) control.scrollIntoView({block: "center"})
    const {left, right, top, bottom} = control.getBoundingClientRect()
    const inset = Math.min(4, (right - left) / 3)
    const isHit = (x) => control.contains(document.elementFromPoint(x, (top + bottom) / 2))
    if (!isHit(left + inset) || !isHit(right - inset)) faults.push(`out of reach: ${named(control)}`)
    if (control.matches("button, summary") && control.scrollWidth > control.clientWidth + 2)
      faults.push(`its words do not fit: ${named(control)}`)
  }
  document.getElementById("panel").scrollTo(0, 0)
  scrollTo(0, page.scrollHeight) // here the footer covers nothing

  for (const box of shown("header, footer, #context, #mode, #lesson, #story, #panel, .card-head")) {
    if (box.scrollWidth > box.clientWidth + 1) faults.push(`too wide: ${named(box)}`)
  }
  for (const text of shown("h2, h3, p")) {
    const {width, height} = text.getBoundingClientRect()
    if (width < 90 && height > 60) faults.push(`squeezed: ${named(text)}`)
  }
  const parts = shown("header, footer, #context, #mode, #lesson, #story, .card")
  const boxes = parts.map((each) => each.getBoundingClientRect())
  boxes.forEach((a, i) => {
    boxes.slice(0, i).forEach((b, j) => {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left)
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)
      if (across > 1 && down > 1) faults.push(`${named(parts[i])} overlaps ${named(parts[j])}`)
    })
  })
  for (const pane of shown(".plot, #panel")) {
    const {width, height} = pane.getBoundingClientRect()
    if (Math.min(width, height) < 110) faults.push(`cramped: ${named(pane.closest(".card"))} ${width | 0} × ${height | 0}`)
  }
  if (isPhone && shown("#dendrogram .plot").length) {
    const {frame} = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name("dendrogram"))
    const scale = shown("#app.sideways").length ? frame.x_scale : frame.y_scale
    const root = cutter["store.mjs"].now.scene.y.at(-1)
    const depth = Math.abs(scale.compute(root) - scale.compute(0))
    if (root > 0 && depth < 160) faults.push(`the tree is ${depth | 0} px from leaves to root`)
  }
  return faults
}
