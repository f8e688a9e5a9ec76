"""One sentence that tells a reader how to get the same clusters."""

from collections.abc import Sequence

from hclust_core import METRICS, TRANSFORMS
from hclust_core.rounding import places_for

from ..data.examples import EXAMPLES
from ..model.clustering import Clustering, Cut
from ..reading import Reading
from ..text.wording import TIE_NOTES, count, exact

_MOST_LISTED = 20


def methods_sentence(clustering: Clustering, cut: Cut, reading: Reading | None = None) -> str:
    """The data, the measure, the linkage, the tie rule and the cut, in one sentence."""
    ties = TIE_NOTES[clustering.get_tie_effects()[cut.step]]
    return (
        f"{_data(clustering, reading)} were clustered agglomeratively {_measure(clustering)} "
        f"and {_linkage(clustering)}; {_ties(clustering)}; {_cut(clustering, cut)}. {ties}"
    ).rstrip()


def _data(clustering: Clustering, reading: Reading | None) -> str:
    dataset, recipe = clustering.dataset, clustering.recipe
    notes = [reading.summary.rstrip(".")] if reading else []
    if recipe.data in EXAMPLES and EXAMPLES[recipe.data].default_n:
        notes.append(f"generated with seed {recipe.seed}")
    if dataset.features:
        notes.append(f"measured on {_listed(dataset.features)}")
    aside = f" ({'; '.join(notes)})" if notes else ""
    return f"The {count(dataset.n, 'observation')} of “{dataset.title}”{aside}"


def _measure(clustering: Clustering) -> str:
    dataset, recipe = clustering.dataset, clustering.recipe
    if not dataset.features:
        if recipe.root_distances:
            return "with the square roots of the given distances"
        return "with the given distances, unscaled,"
    feature = "numeric feature" if dataset.categories else "feature"
    metric, steps = METRICS[recipe.metric], []
    if transform := TRANSFORMS.get(recipe.transform):
        steps.append(f"on {transform.done} values ({transform.definition})")
    if recipe.standardise:
        steps.append(
            f"after standardising each {feature} to mean 0 and sample standard deviation 1"
        )
    elif not metric.rescale:
        steps.append("without standardising")
    own_scale = f" ({metric.definition})" if metric.rescale else ""
    shared = " over the features that each pair has in common" * bool(dataset.gaps)
    return ", ".join([*steps, f"with {clustering.distance_name}{own_scale}{shared}"])


def _linkage(clustering: Clustering) -> str:
    linkage = clustering.tree.linkage
    name = linkage.in_prose or linkage.name
    return f"{name} linkage, a merge’s height being {clustering.scale.phrase}"


def _ties(clustering: Clustering) -> str:
    rule = "any tie went to the first closest pair in row order, with merged clusters last"
    choices = [
        f"{_members(clustering, a)} with {_members(clustering, b)} at merge {merge + 1}"
        for merge, (a, b) in sorted(clustering.recipe.tie_choices.items())
    ]
    return f"{rule}, except for the choice of {' and '.join(choices)}" if choices else rule


def _members(clustering: Clustering, cluster: int) -> str:
    labels = clustering.dataset.labels
    return f"{{{_listed([labels[row] for row in clustering.tree.members(cluster)])}}}"


def _listed(names: Sequence[str]) -> str:
    """Each name is whole, since a report has room for it."""
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {rest:,} more" * (rest > 0)


def _cut(clustering: Clustering, cut: Cut) -> str:
    clusters = count(clustering.tree.n - cut.step, "cluster")
    if clustering.ruler.step_at(cut.height) == cut.step:
        scale = clustering.scale
        [height] = clustering.ruler.shortest(
            cut.height, places_for(scale.shown(cut.height), 4), scale
        )
        return f"the tree was cut at {scale.noun} {exact(height)}, giving {clusters}"
    return (
        f"the tree was cut after {count(cut.step, 'merge')}, giving {clusters}, "
        "which no single height gives"
    )
