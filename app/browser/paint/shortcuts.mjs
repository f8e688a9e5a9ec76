// Work that Bokeh repeats for every frame, and that these plots never need. Without this a drag
// takes over twice as long. No other file uses Bokeh's private names. If one goes, so does only
// its shortcut.

const nothing = () => {}

export function takeShortcuts(view) {
  // Looking for styles in CSS variables, of which none are set.
  attempt(() => {
    Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""
  })

  for (const layer of view.model.renderers.map((each) => view.views.find_one(each))) {
    // Finding what is out of view, which the painters have already left out.
    if (layer.all_indices) layer._update_masked_indices = () => layer.all_indices
    // Preparing four more copies of each glyph, for selections and other states.
    for (const state of ["selection", "nonselection", "muted", "decimated"]) {
      const copy = layer[`${state}_glyph`]
      if (copy && copy !== layer.glyph) copy.set_data = copy.set_visuals = copy.map_data = nothing
    }
  }

  // Rewriting a stylesheet for each layer and axis, to place elements that stay empty.
  for (const renderer of view.computed_renderer_views ?? []) renderer.update_position = nothing

  // Measuring the axes to lay out the frame, whose margins plot.mjs has already computed.
  for (const axis of view.axis_views ?? []) axis.get_size = () => ({width: 0, height: 0})
}

function attempt(shortcut) {
  try {
    shortcut()
  } catch {
    // This release of Bokeh has no such name, and simply does the work.
  }
}
