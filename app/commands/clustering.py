"""What every command that clusters shares: its flags, and the tree and cut that they ask for."""

import argparse
from collections.abc import Callable, Collection
from dataclasses import replace

from hclust_core import LINKAGES, METRICS, SCALES, TRANSFORMS, InputError, RowError

from ..data.own_data import OwnData
from ..model.clustering import Clustering, Cut, cluster, measured
from ..model.settings import Recipe
from ..text.wording import TIE_NOTES, count, dominates
from . import files


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that every command that clusters takes."""
    flag = parser.add_argument
    flag("file", metavar="FILE", help="a CSV, TSV, text or Excel file; - for standard input")
    for name, choices, default in (
        ("linkage", LINKAGES, Recipe.linkage),
        ("metric", METRICS, Recipe.metric),
        ("scale", SCALES, None),
    ):
        usual = default or "of the heights; the linkage's own"
        flag(
            f"--{name}",
            type=_spelling(choices),
            choices=choices,
            default=default,
            help=f"({usual})",
        )
    flag("--transform", type=str.lower, choices=TRANSFORMS, help="applied before standardising")
    flag("--root-distances", action="store_true", help="take the square root of each distance")
    flag(
        "--assume-euclidean",
        action="store_true",
        help="let any linkage take any distances, as R does",
    )
    flag("--standardise", "--standardize", action="store_true", help="to mean 0 and deviation 1")
    files.add_flags(parser)


def add_cut_flags(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    """Add the flags that say where to cut."""
    flag = parser.add_mutually_exclusive_group(required=required).add_argument
    flag("--k", type=int, metavar="N", help="the number of clusters")
    flag("--height", type=float, metavar="H", help="keep the merges up to this height, on --scale")


def cluster_file(own: OwnData, flags: argparse.Namespace) -> tuple[Clustering, list[str]]:
    """The tree that the flags ask for, and the notes on how it was made."""
    reading = own.reading
    measures_points = flags.standardise or flags.transform or flags.metric != Recipe.metric
    if reading.dataset.points is None and measures_points:
        raise InputError(
            f"The file was read as {reading.kind}, so --transform, --metric and --standardise "
            "do not apply. If its rows are observations, add --as points."
        )
    try:
        clustering = cluster(reading.dataset, _recipe(flags, own))
    except RowError as error:
        raise files.with_advice(error, own.options, own.leaving_out(error)) from None

    notes = [files.account(reading)]
    if dominant := clustering.dominant_feature:
        notes.append(f"{dominates(*dominant)}. To weigh the features alike, add --standardise.")
    return clustering, notes + _linkage_notes(clustering)


def cut_asked(clustering: Clustering, flags: argparse.Namespace) -> tuple[Cut, list[str]]:
    """The cut that --k or --height asks for, and the notes on it."""
    height = None if flags.height is None else float(clustering.scale.drawn_at(flags.height))
    drawn = replace(clustering.tree, heights=clustering.heights)
    cut = clustering.cut_at_step(drawn.step_for(height=height, k=flags.k))
    return cut, _cut_notes(clustering, cut)


def _spelling(choices: Collection[str]) -> Callable[[str], str]:
    return lambda text: next((each for each in choices if each.lower() == text.lower()), text)


def _recipe(flags: argparse.Namespace, own: OwnData) -> Recipe:
    """The settings that the flags ask for. An error names the flag that gets past it."""
    linkage = LINKAGES[flags.linkage]
    asked, given = SCALES.get(flags.scale), linkage.scale(flags.scale)
    # SciPy's scale can be asked of any linkage, since for most it is the distance itself.
    if asked and asked.name != given.name and not (asked.is_standard and given.is_standard):
        names = ", ".join(each.name for each in linkage.scales)
        raise InputError(f"{linkage.title} linkage has no scale {asked.name}. Choose from {names}.")
    if given.falls and flags.root_distances:
        raise InputError(f"Square-rooted distances have no scale {given.name}.")
    recipe = Recipe(
        "own",
        transform=flags.transform or "",
        root_distances=flags.root_distances,
        standardise=flags.standardise,
        metric=flags.metric,
        linkage=flags.linkage,
        assume_euclidean=flags.assume_euclidean,
    )
    is_strict = linkage.needs_euclidean and not flags.assume_euclidean
    if is_strict and (why := measured(own.reading.dataset, recipe).not_euclidean):
        way = "To apply it anyway, as R does, add --assume-euclidean."
        root = "" if flags.root_distances else " Or try --root-distances."
        raise InputError(f"{linkage.refusal} {why} {way}{root}")
    return replace(recipe.for_similarities(own.similarity_top), scale=given.name)


def _linkage_notes(clustering: Clustering) -> list[str]:
    linkage, scale = clustering.tree.linkage, clustering.scale
    notes = [linkage.note] if linkage.note else []
    if scale.name != linkage.scale().name:
        notes.append(f"A merge's height is {scale.phrase}.")
    elif linkage.heights_are_squares:
        notes.append(f"{linkage.title}'s height is {linkage.definition}.")
    return notes


def _cut_notes(clustering: Clustering, cut: Cut) -> list[str]:
    clusters = count(clustering.tree.n - cut.step, "cluster")
    notes = [] if clustering.ruler.reachable[cut.step] else [f"No height gives {clusters}."]
    effect = clustering.get_tie_effects()[cut.step]
    return [*notes, TIE_NOTES[effect]] if effect else notes
