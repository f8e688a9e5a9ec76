"""The places where the app runs. Only these know of Panel and Bokeh."""
