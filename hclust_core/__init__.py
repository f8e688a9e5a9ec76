"""Agglomerative clustering in numpy alone.

>>> tree = agglomerate([1, 2, 4, 8, 11, 12], linkage="single")
>>> tree.heights.tolist()
[1.0, 1.0, 2.0, 3.0, 4.0]
>>> tree.cut(k=2).tolist()
[1, 1, 1, 2, 2, 2]
"""

from .agglomeration import agglomerate, build_tree
from .direct import direct_method
from .distances import Distances
from .errors import InputError, RowError
from .linkages import LINKAGES, Linkage
from .metrics import METRICS, Metric, standardise
from .scales import SCALES, Scale
from .transforms import TRANSFORMS, Transform
from .tree import Tree

__all__ = [
    "LINKAGES",
    "METRICS",
    "SCALES",
    "TRANSFORMS",
    "Distances",
    "InputError",
    "Linkage",
    "Metric",
    "RowError",
    "Scale",
    "Transform",
    "Tree",
    "agglomerate",
    "build_tree",
    "direct_method",
    "standardise",
]
