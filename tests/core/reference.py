"""SciPy's tree for each of our linkages."""

from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist


def scipy_linkage(data, linkage):
    """From points or condensed distances. SciPy's Ward on their square roots is R's ward.D."""
    if linkage != "ward.D":
        return hierarchy.linkage(data, linkage)
    merges = hierarchy.linkage((data if data.ndim == 1 else pdist(data)) ** 0.5, "ward")
    merges[:, 2] **= 2
    return merges
