"""A student's work on an assignment, and a teacher's marks, as the state holds them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .attempts import Answers as Answers
from .attempts import Attempt, merge_attempts

DRAFT = "draft"
"""The topic under which the assignment that a teacher is writing is kept among their answers."""


@dataclass(frozen=True)
class Homework:
    """An assignment that has been opened, and what has been written on it.

    Attributes:
        assignment: its document. It is read when it is shown, so saved work cannot fail on it.
        attempt: the one on screen, or None until the student has started or resumed one.
        replaced: attempts that gave way to those in a file, the latest first.
        suspended: attempts that may be another student's, which are hidden until resumed.
        changes: how often the answers were replaced, which gives the form new boxes.
        is_saved: whether the latest file holds these answers.
    """

    assignment: Mapping[str, Any]
    attempt: Attempt | None = None
    replaced: tuple[Attempt, ...] = ()
    suspended: tuple[Attempt, ...] = ()
    changes: int = 0
    is_saved: bool = False

    @property
    def title(self) -> str:
        """The assignment's title."""
        return str(self.assignment["title"])

    @property
    def answers(self) -> Answers:
        """The answers on screen."""
        return self.attempt.answers if self.attempt else {}

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        """The attempts, whether active, replaced or suspended."""
        return (*filter(None, [self.attempt]), *self.replaced, *self.suspended)

    @property
    def has_answers(self) -> bool:
        """Whether any attempt has an answer or a name."""
        return any(attempt.answers for attempt in self.attempts)

    def get_attempt(self, attempt_id: str) -> Attempt:
        """Return the attempt with `attempt_id`, which is blank if there is none."""
        matches = (attempt for attempt in self.attempts if attempt.id == attempt_id)
        return next(matches, Attempt(attempt_id))

    def activate(self, attempt: Attempt) -> Homework:
        """Return the homework with `attempt` on screen, and any other active one in `replaced`."""
        replaced = (*filter(None, [self.attempt]), *self.replaced)
        return Homework(
            self.assignment,
            attempt,
            tuple(other for other in replaced if other.answers and other.id != attempt.id),
            tuple(other for other in self.suspended if other.id != attempt.id),
            self.changes + 1,
        )

    def suspend(self) -> Homework:
        """Return the homework with every attempt in `suspended`."""
        suspended = merge_attempts(self.attempts)
        return Homework(self.assignment, suspended=suspended, changes=self.changes + 1)

    def store(self, attempt: Attempt) -> Homework:
        """Return the homework with a newer version of `attempt`, suspended unless it is active."""
        if self.attempt and self.attempt.id == attempt.id:
            return replace(self, attempt=attempt, is_saved=False)
        replaced = tuple(other for other in self.replaced if other.id != attempt.id)
        return replace(
            self, replaced=replaced, suspended=merge_attempts((attempt, *self.suspended))
        )

    def merge(self, other: Homework) -> Homework:
        """Return the homework with the newer answers in `other`'s copy of the active attempt."""
        if not self.attempt:
            return self
        merged = self.attempt.merge(other.get_attempt(self.attempt.id))
        is_changed = merged.answers != self.answers
        return self.activate(merged) if is_changed else replace(self, attempt=merged)


@dataclass(frozen=True)
class Result:
    """One student's marks. `points` are by part, and a written answer has none.

    `same_name` describes the other records with this name, and is empty if there are none.
    """

    name: str
    file: str
    points: Mapping[str, float]
    first_wrong: str
    slip: str
    written: str
    same_name: str = ""

    @property
    def score(self) -> float:
        """The points of all the parts."""
        return sum(self.points.values())


@dataclass(frozen=True, eq=False)
class Marks:
    """A class's marks.

    Attributes:
        title: that of the assignment, or "" if no file held one.
        most: the points that each part can earn.
        left_out: for each file that was not marked, its name and the reason.
        files: the name and the contents of each file, so that more can be added.
        assignment: the document of the one that was marked.
    """

    title: str
    most: Mapping[str, int]
    results: tuple[Result, ...]
    left_out: tuple[tuple[str, str], ...]
    files: tuple[tuple[str, bytes], ...]
    assignment: Mapping[str, Any] = field(default_factory=dict)

    @property
    def out_of(self) -> int:
        """The highest score."""
        return sum(self.most.values())

    @property
    def commonest_slips(self) -> list[tuple[str, int]]:
        """Each slip, and how many students it explains, commonest first."""
        return Counter(each.slip for each in self.results if each.slip).most_common()

    @property
    def size(self) -> int:
        """Roughly the bytes that this keeps in use."""
        return 2 * sum(len(content) for _, content in self.files)
