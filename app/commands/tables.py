"""`merges`, `cut` and `profile`: cluster a file and print CSV."""

import argparse

from ..data.own_data import OwnData
from ..exports import clusters_csv, merges_csv, profiles_csv
from ..reading import plain_table
from ..text.wording import TIE_VERBS
from . import files, output
from .clustering import cluster_file, cut_asked


def run(flags: argparse.Namespace) -> None:
    """Cluster the file, and print the table and the notes on it."""
    own = OwnData(*files.read_file(flags, max_rows=None))
    clustering, notes = cluster_file(own, flags)
    if flags.command == "merges":
        text = merges_csv(clustering)
        if verb := TIE_VERBS[clustering.get_tie_effects().max()]:
            notes.append(f"Ties {verb} some of these merges, so SciPy and R may give others.")
    else:
        cut, on_the_cut = cut_asked(clustering, flags)
        notes += on_the_cut
        if flags.command == "profile":
            text = profiles_csv(clustering, cut)
        else:
            order = clustering.tree.leaf_order if flags.leaf_order else None
            table = plain_table(own.reading)
            text = clusters_csv(clustering, cut, table, guard_codes=False, leaf_order=order)
    output.write(text, notes)  # only now, so that a failure is the only line
