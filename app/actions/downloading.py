"""Files for the visitor to save."""

from collections.abc import Callable

from hclust_core import LINKAGES, InputError
from hclust_core.arrays import Ints

from .. import exports
from ..model import jobs
from ..model.snapshot import Snapshot
from ..reading.dataset import Dataset
from ..state import State, work
from ..views.slides import slides
from ..views.solution import solution_page
from ..views.stored_page import stored_page
from .registry import Fields, Reply, action

_COST_OF_A_CELL = 200  # formatting a number, in units of one step of a distance
_EXCEL_READS_UTF8 = "\ufeff"


def _clusters(at: Snapshot, leaf_order: Ints | None = None) -> str:
    table = at.shown_own.table() if at.shown_own else None
    return _EXCEL_READS_UTF8 + exports.clusters_csv(
        at.clustering, at.cut, table, leaf_order=leaf_order
    )


_FILES: dict[str, Callable[[Snapshot], str]] = {
    "clusters.csv": _clusters,
    "clusters-in-leaf-order.csv": lambda at: _clusters(at, at.layout.leaf_order),
    "profiles.csv": lambda at: _EXCEL_READS_UTF8 + exports.profiles_csv(at.clustering, at.cut),
    "merges.csv": lambda at: _EXCEL_READS_UTF8 + exports.merges_csv(at.clustering),
    "dendrogram.html": stored_page,
    "solution.html": lambda at: solution_page(at.clustering, at.cut, at.shown_own),
    "slides.html": lambda at: slides(at.clustering, at.cut, at.shown_own),
    "tree.nwk": lambda at: exports.newick(at.clustering),
    "data.csv": lambda at: exports.data_csv(at.clustering),
    "clusters.py": lambda at: exports.python_snippet(at.clustering, at.cut),
    "clusters.R": lambda at: exports.r_snippet(at.clustering, at.cut),
}


def _estimate_cost(name: str, dataset: Dataset) -> int:
    """Return the approximate operation count of making the file `name`."""
    if name in ("merges.csv", "tree.nwk"):
        return 0
    if name.endswith(".csv"):
        return dataset.values.size * _COST_OF_A_CELL
    tree_count = len(LINKAGES) if name == "dendrogram.html" else 1
    return tree_count * jobs.cost_of(dataset)


@action
async def download(state: State, fields: Fields) -> Reply:
    """Make a file from the view on screen."""
    name, snapshot = fields["file"], state.snapshot
    if snapshot.display.hides_merges:
        raise InputError("Files can be saved once the tree is shown.")
    cost = _estimate_cost(name, snapshot.clustering.dataset)
    text = await work(state, f"Making {name}…", lambda: _FILES[name](snapshot), cost)
    return {"file": {"name": name, "text": text}}
