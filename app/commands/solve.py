"""`solve`: cluster a file and print its worked solution."""

import argparse
import math

from hclust_core import InputError

from ..data.own_data import OwnData
from ..model.clustering import Clustering, Cut
from ..model.settings import USUAL_K
from ..study.solution import check_size
from ..text.wording import count
from . import clustering, files, output

DESCRIPTION = "Print a file's worked solution, table by table, as one HTML page."


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    clustering.add_cut_flags(parser, required=False)
    parser.add_argument("--slides", action="store_true", help="one merge to a landscape page")
    clustering.add_flags(parser)


def run(flags: argparse.Namespace) -> None:
    """Cluster the file, and print the page and the notes on it."""
    # The other commands need no templates, and start sooner without them.
    from ..views.slides import slides
    from ..views.solution import solution_page

    own = OwnData(*files.read_file(flags, max_rows=None))
    check_size(own.reading.dataset.n)
    solved, notes = clustering.cluster_file(own, flags)
    cut, on_the_cut = _cut(solved, flags)
    output.write((slides if flags.slides else solution_page)(solved, cut, own), notes + on_the_cut)


def _cut(solved: Clustering, flags: argparse.Namespace) -> tuple[Cut, list[str]]:
    if flags.k is None and flags.height is None:
        k = min(USUAL_K, solved.tree.n - 1)
        return solved.cut_into(k), [
            f"The cut gives {count(k, 'cluster')}; --k or --height moves it."
        ]
    cut, notes = clustering.cut_asked(solved, flags)
    if flags.height is not None:  # the line is drawn where it was asked for
        cut = solved.cut_at_shown(flags.height)
        if not 0 <= cut.height < math.inf:
            raise InputError(f"--height must be a finite number, {solved.scale.limit}.")
    return cut, notes
