"""The lines of Python and of R that measure a table as a metric does."""

from collections.abc import Sequence

from .metrics import Metric


def python_lines(metric: Metric, gaps: bool = False, categorical: Sequence[int] = ()) -> list[str]:
    """Lines that make the condensed `d` from the array `X`, given `np` and SciPy's `pdist`.

    With `gaps`, they pass over missing cells. Categories must be coded as whole numbers.

    >>> from hclust_core import METRICS
    >>> python_lines(METRICS["manhattan"])
    ['d = pdist(X, "cityblock")']
    """
    setup = [
        line.format(categorical=list(map(int, categorical)))
        for line in metric.python_setup
        if len(categorical) or "{categorical}" not in line
    ]
    if not gaps:
        return [*setup, f"d = {metric.python}"]
    scaling = f" * (len(u) / shared.sum()) ** {metric.gap_power:g}" if metric.gap_power else ""
    return [
        *setup,
        "def over_shared_columns(u, v):",
        "    shared = ~np.isnan(u + v)",
        "    X = np.array([u[shared], v[shared]])",
        f"    return {metric.python}[0]{scaling.removesuffix(' ** 1')}",
        "d = pdist(X, over_shared_columns)",
    ]


def r_lines(metric: Metric, gaps: bool = False, categorical: Sequence[int] = ()) -> list[str]:
    """Lines that make the `dist` object `d` from the matrix `x`.

    With `gaps`, they pass over missing cells.

    >>> from hclust_core import METRICS
    >>> r_lines(METRICS["manhattan"])
    ['d <- dist(x, "manhattan")']
    """
    measuring = f"d <- {(gaps and metric.r_with_gaps) or metric.r}"
    if not (len(categorical) and metric.rescale):  # only a scaling can tell codes from amounts
        return [measuring]
    columns = ", ".join(str(column + 1) for column in categorical)
    return ["x <- data.frame(x)", f"for (j in c({columns})) x[[j]] <- factor(x[[j]])", measuring]
