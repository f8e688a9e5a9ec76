"""The two Bokeh plots, as empty layers for the browser to paint.

Both have the same layers, with every visual property read from a column, so the figures are
built once, and go into every page as they are.
"""

import numpy as np
from bokeh import models
from bokeh.core.properties import field, value

_FONT = "Inter, system-ui, sans-serif"
_POINT = {"x": "x", "y": "y"}
_PATH = {"xs": "xs", "ys": "ys"}
_STROKE = {"line_color": "colour", "line_width": "width"}
_SHAPE = _STROKE | {"fill_color": "fill"}
_TYPE = {"text_font_size": "size", "text_font_style": "style", "text_align": "align"}

# From the bottom up: each layer's name, its glyph, and the column behind each property.
_LAYERS = (
    ("areas", models.Patches, _PATH | _SHAPE),
    ("image", models.ImageRGBA, _POINT | {"image": "image", "dw": "dw", "dh": "dh"}),
    ("lines", models.MultiLine, _PATH | _STROKE),
    ("markers", models.Scatter, _POINT | _SHAPE | {"size": "size", "marker": "shape"}),
    (
        "texts",
        models.Text,
        _POINT | _TYPE | {"text": "text", "angle": "angle", "text_color": "colour"},
    ),
)


def blank_plot(name: str) -> models.Plot:
    """The plot called "dendrogram" or "scatter"."""
    plot = models.Plot(
        name=name,
        x_range=models.Range1d(0, 1),
        y_range=models.Range1d(0, 1),
        title=None,
        toolbar_location=None,
        context_menu=None,
        sizing_mode="stretch_both",
        outline_line_color=None,
        min_border=8,
        renderers=_layers(),
    )
    plot.add_layout(_axis(), "left")
    plot.add_layout(_axis(), "below")
    if name == "dendrogram":
        line = models.Span(name="cut_line", location=0, line_dash=[9, 5], level="overlay")
        plot.add_layout(line)
    return plot


def _layers() -> list[models.GlyphRenderer]:
    return [
        models.GlyphRenderer(
            name=name,
            glyph=_glyph(kind, columns),
            data_source=models.ColumnDataSource(_no_items(columns)),
        )
        for name, kind, columns in _LAYERS
    ]


def _no_items(columns: dict[str, str]) -> dict[str, list[object]]:
    """The image layer starts with one clear pixel, so the browser has Bokeh's kind of array."""
    if "image" not in columns:
        return {column: [] for column in columns.values()}
    return {x: [np.zeros((1, 1), np.uint32) if x == "image" else 0] for x in columns.values()}


def _glyph(kind: type, columns: dict[str, str]) -> models.Glyph:
    glyph = kind(**{prop: field(column) for prop, column in columns.items()})
    if kind is models.Text:
        glyph.update(text_font=value(_FONT), text_baseline="middle")
    return glyph


def _axis() -> models.LinearAxis:
    return models.LinearAxis(
        axis_label=models.PlainText(""),  # a bare string would let "$$x$$" be typeset as TeX
        axis_label_text_font=_FONT,
        axis_label_text_font_style="normal",
        major_label_text_font=_FONT,
        ticker=models.FixedTicker(ticks=[]),
        formatter=models.BasicTickFormatter(),
        axis_label_standoff=3,
        major_label_standoff=3,
        major_tick_out=4,
        major_tick_in=0,
        minor_tick_line_color=None,
    )
