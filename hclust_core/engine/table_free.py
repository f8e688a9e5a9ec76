"""The linkages and metrics that can be clustered without a table of all distances."""

import numpy as np

from ..linkages import Linkage
from ..metrics import Metric
from . import tuning

TABLE_ADVICE = (
    "Cluster a sample, or use single or Ward linkage on Euclidean points with at most "
    f"{tuning.SEARCH_COLUMNS} columns, which needs no table."
)


def can_avoid_table(linkage: Linkage, metric: Metric) -> bool:
    """Return whether points with at most `SEARCH_COLUMNS` columns need no table."""
    return metric.convex and bool(linkage.pool is np.minimum or linkage.centre_weight)
