"""How much is read."""

MAX_BYTES = 25 * 2**20
MAX_ROWS = 10_000
MAX_COLUMNS = 20_000
MAX_UNPACKED_BYTES = 8 * MAX_BYTES

MAX_LINES = 2_000_000
"""Of any file, even one that is sampled, or that gives each pair or value a line of its own."""

MAX_CELL_LENGTH = 2**17
"""In characters. The `csv` module has the same limit for quoted cells."""

# As many as the largest text file can fill. Blank cells count, since they take memory too.
MAX_CELLS = MAX_BYTES // 2

MAX_MARGIN_ROWS = 50
"""The most lines of titles above a table, or of notes below it."""
