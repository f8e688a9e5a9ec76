"""What `panel serve app` runs for each visitor."""

from .hosts.component import DendrogramCutter

DendrogramCutter(whole_page=True).servable()
