"""Students who cluster on paper. They use decimal arithmetic, and no code of the package."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from itertools import combinations, product

WARD_METHODS = ("delta", "scipy", "double", "centroids", "new centroids", "sums of squares")
SLIPS = {
    "single": ("complete", "average", "squared", "population"),
    "complete": ("single", "average", "squared", "population"),
    "average": ("single", "complete", "weighted", "squared", "population"),
    "ward": ("single", "complete", "average", "centroid", "double", "root", "total", "population"),
}


@dataclass(frozen=True)
class Student:
    """`decimals` is None for three significant digits. `slip` is a key in `SLIPS`, or empty."""

    decimals: int | None = None
    half_rule: str = ROUND_HALF_UP
    method: str = "table"
    rounds_squares: bool = False
    rounds_statistics: bool = False
    slip: str = ""

    def round_value(self, value):
        value = Decimal(f"{value:.20g}")  # without the residue of a recurring decimal
        exponent = value.adjusted() - 2 if self.decimals is None else -self.decimals
        return value.quantize(Decimal(1).scaleb(exponent), self.half_rule)


@dataclass(frozen=True)
class Exercise:
    """`rows` holds points, or a matrix if `metric` is None, as `Decimal`s."""

    rows: list
    linkage: str
    metric: str | None = "euclidean"
    scale: str = ""
    standardise: bool = False


def draw_student(rng, exercise, decimals=None):
    methods = ("table", "members", "terms") if decimals is None else ("table", "members")
    if exercise.linkage == "ward":
        methods = WARD_METHODS if exercise.metric else WARD_METHODS[:3]
    half_rule = rng.choice([ROUND_HALF_UP, ROUND_HALF_EVEN])
    rounds_squares = decimals is None and rng.random() < 0.5
    return Student(decimals, half_rule, rng.choice(methods), rounds_squares, rng.random() < 0.5)


def standardise_rows(student, rows):
    columns = []
    for column in zip(*rows, strict=True):
        mean = sum(column) / len(column)
        divisor = len(column) - (student.slip != "population")
        deviation = (sum((value - mean) ** 2 for value in column) / divisor).sqrt()
        if student.rounds_statistics:
            mean, deviation = student.round_value(mean), student.round_value(deviation)
        columns.append([student.round_value((value - mean) / deviation) for value in column])
    return list(zip(*columns, strict=True))


def compute_square(student, first, second):
    square = sum((x - y) ** 2 for x, y in zip(first, second, strict=True))
    return student.round_value(square) if student.rounds_squares else square


def compute_distance(student, metric, first, second):
    gaps = [abs(x - y) for x, y in zip(first, second, strict=True)]
    if metric == "cosine":
        lengths = (sum(x * x for x in first) * sum(y * y for y in second)).sqrt()
        return 1 - sum(x * y for x, y in zip(first, second, strict=True)) / lengths
    if metric == "braycurtis":
        return sum(gaps) / (sum(first) + sum(second))
    if metric == "euclidean":
        return compute_square(student, first, second).sqrt()
    return {"manhattan": sum, "chebyshev": max}[metric](gaps)


class Worksheet:
    """One student's table. A cluster is a tuple of rows, and a pair is a frozenset of two."""

    def __init__(self, student, exercise):
        self.student, self.exercise, self.round_value = student, exercise, student.round_value
        self.linkage = exercise.linkage
        if student.slip in ("single", "complete", "average", "weighted", "centroid"):
            self.linkage = student.slip
        self.method = student.method if self.linkage == exercise.linkage else "table"
        rows = standardise_rows(student, exercise.rows) if exercise.standardise else exercise.rows
        self.rows, self.centres = rows, {(index,): row for index, row in enumerate(rows)}
        self.first_table = {
            frozenset([(a,), (b,)]): self.compute_first_entry(a, b)
            for a, b in combinations(range(len(rows)), 2)
        }
        self.table, self.total = dict(self.first_table), 0

    def compute_first_entry(self, a, b):
        metric, rows = self.exercise.metric, self.rows
        distance = (
            compute_distance(self.student, metric, rows[a], rows[b]) if metric else rows[a][b]
        )
        if self.student.slip == "squared":
            return self.round_value(distance**2)
        if self.linkage != "ward" or self.method == "scipy":
            return self.round_value(distance)
        if self.method == "sums of squares":
            return self.compute_sum_of_squares((a, b))
        if self.method in ("delta", "double") and self.student.rounds_statistics:
            distance = self.round_value(distance)
        return self.round_value(distance**2 / (1 if self.method == "double" else 2))

    def compute_mean(self, cluster):
        columns = zip(*(self.rows[row] for row in cluster), strict=True)
        return [sum(column) / len(cluster) for column in columns]

    def compute_sum_of_squares(self, cluster):
        mean = self.compute_mean(cluster)
        gaps = (x - y for row in cluster for x, y in zip(self.rows[row], mean, strict=True))
        return self.round_value(sum(gap**2 for gap in gaps))

    def compute_entry(self, a, b, c):
        ac, bc, ab = (self.table[frozenset(pair)] for pair in ((a, c), (b, c), (a, b)))
        na, nb, nc = len(a), len(b), len(c)
        if self.linkage in ("single", "complete"):
            return min(ac, bc) if self.linkage == "single" else max(ac, bc)
        if self.linkage == "weighted":
            return (ac + bc) / 2
        if self.linkage == "centroid":
            square = (na * ac**2 + nb * bc**2 - na * nb * ab**2 / (na + nb)) / (na + nb)
            return max(square, Decimal(0)).sqrt()
        if self.method == "members":
            cross = [self.first_table[frozenset([(x,), (y,)])] for x, y in product(a + b, c)]
            return sum(cross) / len(cross)
        if self.method == "terms":
            total = self.round_value(na * ac) + self.round_value(nb * bc)
            return self.round_value(total) / (na + nb)
        if self.linkage == "average":
            return (na * ac + nb * bc) / (na + nb)
        if "centroids" in self.method:
            square = compute_square(self.student, self.centres[a + b], self.centres[c])
            return square * (na + nb) * nc / (na + nb + nc)
        if self.method == "sums of squares":
            whole, *parts = map(self.compute_sum_of_squares, (a + b + c, a + b, c))
            return whole - sum(parts)
        power = 2 if self.method == "scipy" else 1
        value = ((na + nc) * ac**power + (nb + nc) * bc**power - nc * ab**power) / (na + nb + nc)
        return value.sqrt() if self.method == "scipy" else value

    def convert_entry(self, entry):
        """Return the height that the student writes for a table entry."""
        scale, slip = self.exercise.scale, self.student.slip
        if self.linkage != "ward":
            return self.round_value(entry / 2) if scale == "half" else entry
        if self.method == scale == "scipy" and slip not in ("double", "root", "total"):
            return entry
        delta = {"scipy": entry**2 / 2, "double": entry / 2}.get(self.method, entry)
        self.total += delta
        heights = {"double": 2 * delta, "root": delta.sqrt(), "total": self.total}
        return self.round_value(
            heights.get(slip, (2 * delta).sqrt() if scale == "scipy" else delta)
        )

    def merge_pair(self, pair):
        """Merge `pair`, and return its two clusters and the height that is written."""
        a, b = sorted(pair)
        height = self.convert_entry(self.table[pair])
        centre = self.compute_mean(a + b)
        if self.method == "new centroids":
            parts = zip(self.centres[a], self.centres[b], strict=True)
            centre = [(len(a) * x + len(b) * y) / len(a + b) for x, y in parts]
        others = [cluster for cluster in self.centres if cluster not in pair]
        self.centres[a + b] = [self.round_value(value) for value in centre]
        row = {frozenset([a + b, c]): self.round_value(self.compute_entry(a, b, c)) for c in others}
        self.table = {key: value for key, value in self.table.items() if not key & pair} | row
        del self.centres[a], self.centres[b]
        return a, b, height


def solve_exercise(student, exercise, rng, wrong_step=None):
    """Return each merge as two clusters and a height. A tie goes to a random pair.

    At `wrong_step`, the student takes the nearest pair that is over 25% beyond the closest.
    """
    sheet, merges = Worksheet(student, exercise), []
    while sheet.table:
        target = min(sheet.table.values())
        if len(merges) == wrong_step:
            farther = (value for value in sheet.table.values() if value > target * Decimal("1.25"))
            target = min(farther, default=target)
        tied = [pair for pair, value in sheet.table.items() if value == target]
        merges.append(sheet.merge_pair(rng.choice(tied)))
    return merges


def solve_exactly(student, exercise, rng):
    """Return the merges of `student`, slip included, with ten decimal places."""
    return solve_exercise(replace(student, decimals=10), exercise, rng)


def cut_merges(merges, step_count):
    """Return each row's cluster number after the first `step_count` merges."""
    numbers = list(range(len(merges) + 1))
    for a, b, _ in merges[:step_count]:
        for row in a + b:
            numbers[row] = min(a + b)
    return numbers


def find_join_height(merges, rows):
    return next(height for a, b, height in merges if set(rows) <= {*a, *b})
