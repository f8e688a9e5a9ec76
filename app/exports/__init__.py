"""A clustering as text to take away: tables, Newick, code and a methods sentence."""

from dataclasses import replace

from ..model.clustering import Clustering
from .methods import methods_sentence
from .python import python_snippet
from .r import r_snippet
from .snippets import data_csv, needs_data_file
from .tables import clusters_csv, merges_csv, profiles_csv

__all__ = [
    "clusters_csv",
    "data_csv",
    "merges_csv",
    "methods_sentence",
    "needs_data_file",
    "newick",
    "profiles_csv",
    "python_snippet",
    "r_snippet",
]


def newick(clustering: Clustering) -> str:
    """The tree as Newick text, with its branches measured on the scale that is shown."""
    return (
        replace(clustering.tree, heights=clustering.heights).to_newick(clustering.dataset.labels)
        + "\n"
    )
