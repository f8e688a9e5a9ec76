"""The controls and messages around the plots, as HTML for the frame's named regions."""

from hclust_core import LINKAGES, METRICS, TRANSFORMS
from hclust_core.linkages import MAIN_LINKAGES

from ..data.examples import EXAMPLES
from ..model.settings import OWN
from ..model.snapshot import Snapshot
from ..text.templating import render
from ..text.wording import ROOT_FAILED, dominates
from . import heat_map
from .hints import get_hint
from .layout import layout
from .tabs import TABS

_SIZES = {50, 100, 200, 500, 1000, 2000, 5000, 10_000}
_MOST_LISTED_COLUMNS = 200
REGIONS = ("examples", "linkages", "context", "header_buttons", "tools", "axes", "tabs", "messages")


def stored_regions(snapshot: Snapshot) -> dict[str, str]:
    """Only the controls that work with no server."""
    return {
        name: region(snapshot, name, is_stored=True)
        for name in ("linkages", "context", "tools", "axes")
    }


def region(snapshot: Snapshot, name: str, *, is_stored: bool = False) -> str:
    """One region's HTML."""
    wanted = snapshot.wanted
    values = {
        "snapshot": snapshot,
        "is_stored": is_stored,
        "recipe": snapshot.clustering.recipe,
        "wanted": wanted,
        "example": EXAMPLES.get(snapshot.clustering.recipe.data),
        "hint": name == "context" and get_hint(snapshot.clustering),
        "dataset": snapshot.clustering.dataset,
        "metrics": METRICS,
        "transforms": TRANSFORMS,
        "can_root": not (wanted.root_distances or ROOT_FAILED in snapshot.notice),
        "dominant": (dominant := snapshot.clustering.dominant_feature) and dominates(*dominant),
        "most_listed": _MOST_LISTED_COLUMNS,
        "examples": list(EXAMPLES.values()),
        "sizes": sorted(_SIZES | {wanted.n} - {0}),
        "linkages": LINKAGES,
        "refused": next(
            (each for each in LINKAGES.values() if each.refusal in snapshot.notice), None
        ),
        "main_linkages": MAIN_LINKAGES,
        "tabs": TABS.values(),
        "own_key": OWN,
        "layout": layout(snapshot) if name in ("tools", "axes") else None,
        "has_heat_map": heat_map.is_possible(snapshot.clustering.dataset),
    }
    return render(f"controls/{name}.html", **values)
