"""The peer for first paint and for a visitor's cost: the least that a two-figure Panel page is."""

import panel as pn
from bokeh.plotting import figure

left, right = figure(), figure()
left.line([0, 1, 2], [0, 1, 0])
right.scatter([0, 1, 2], [0, 1, 0])
pn.Row(left, right).servable()
