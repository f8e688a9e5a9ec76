"""Sizes that steer the engine's speed and never its result. Tests vary them to reach each path."""

BLOCK = 1 << 16
"""How many values to work on at once: a few such arrays fit the processor's cache."""

TILE = 12
"""The most points in a leaf of the neighbour search. At least 6."""

SEARCH_COLUMNS = 5
"""With more columns than this, boxes rule out too little and a table is quicker."""

SEARCH_ROWS = 300
"""With fewer clusters than this, looking at all of them is quicker than searching."""

SEARCH_GROWTH = 1.5
"""Except among centres, a search beats a table from SEARCH_ROWS × columns ** this many rows."""

POOLED_MEMBERS = 14
"""Once the average point's cluster has more members, cross pairs cost more than a table."""

PRODUCT_COLUMNS = 5
"""From this many columns, matrix products give squared distances sooner than subtraction does."""

PRODUCT_TILE = 64
"""The side of one matrix product. BLAS threads larger ones, and stalls if the cores are busy."""

DOUBTFUL_SHARE = 0.05
"""With more doubtful pairs than this, more exact products are quicker than recomputing them."""

ROUND_MERGES = 4
ROUND_YIELD = 0.005
"""A round costs about as much as this many single merges, plus this many per cluster."""

LEAN_ROUNDS = 0.02
"""A search carries on through this many rounds in a row, per cluster, that do not pay."""

AHEAD_YIELD = 0.05
"""When a round would merge a smaller share than this, it also looks ahead."""

SHORTLIST = 2
"""Looking ahead, a cluster considers at least this many neighbours."""

URGENT_SHARE = 0.5
"""The share of a table's clusters, lowest entries first, that look for a neighbour in a round."""

READS_PER_CLUSTER = 4
"""Stepwise merging gives way to chains once it has reread this many rows per cluster."""

UFUNC_BUFFER = 256
"""Numpy copies broadcast rows shorter than its buffer, which doubles the cost of a block."""

CONTACTS_PER_ROW = 16
"""With more tied contacts than this at one height, single linkage is quicker on its table."""
