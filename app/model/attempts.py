"""Students' answers to an assignment, in a form that merges across browser tabs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

Answers = Mapping[str, str]
"""The text in each box of the form, with the student's `name`."""

_ANSWERED_AS = "answered_as"  # its key in `Attempt.modified`
_UNSCORED_BOXES = {"name", "written"}


@dataclass(frozen=True)
class Attempt:
    """One student's answers: a map in which the last write to each box wins.

    Attributes:
        id: the same in every tab's copy. It is empty until the first write.
        answered_as: the name at the first scored answer, from which any personal numbers came.
        modified: the time of the last write to each box, even an emptied one, in Unix milliseconds.
    """

    id: str = ""
    answers: Answers = field(default_factory=dict)
    answered_as: str = ""
    modified: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def from_answers(cls, attempt_id: str, answers: Answers, time: int) -> Attempt:
        """Return an attempt in which all of `answers` were written at `time`."""
        name = answers.get("name", "") if answers.keys() - _UNSCORED_BOXES else ""
        return cls(attempt_id, answers, name, dict.fromkeys((*answers, _ANSWERED_AS), time))

    @property
    def name(self) -> str:
        """The student's name, or "" if they have typed none."""
        return self.answers.get("name", "").strip() or self.answered_as

    @property
    def last_modified(self) -> int:
        """The time of the last write."""
        return max(self.modified.values(), default=0)

    def write(self, box: str, text: str, time: int) -> Attempt:
        """Return the attempt with `text` in `box`, unless `box` was written after `time`."""
        if time < self.modified.get(box, 0):
            return self
        answers = {name: value for name, value in {**self.answers, box: text}.items() if value}
        attempt = replace(self, answers=answers, modified={**self.modified, box: time})
        if not answers.keys() - _UNSCORED_BOXES:
            return attempt.set_answered_as("")
        if box in _UNSCORED_BOXES or self.answered_as:
            return attempt
        return attempt.set_answered_as(answers.get("name", ""))

    def set_answered_as(self, name: str) -> Attempt:
        """Return the attempt with `answered_as` set to `name`."""
        if name == self.answered_as:
            return self
        modified = {**self.modified, _ANSWERED_AS: self.last_modified + 1}
        return replace(self, answered_as=name, modified=modified)

    def merge(self, other: Attempt) -> Attempt:
        """Return the attempt with every box that was written later in the copy `other`."""
        newer = {
            box: time for box, time in other.modified.items() if time > self.modified.get(box, -1)
        }
        answers = {**self.answers} | {box: other.answers.get(box, "") for box in newer}
        return Attempt(
            self.id,
            {box: text for box, text in answers.items() if text},
            (other if _ANSWERED_AS in newer else self).answered_as,
            {**self.modified, **newer},
        )


def merge_attempts(attempts: Iterable[Attempt]) -> tuple[Attempt, ...]:
    """Return one attempt for each id, the most recently modified first."""
    merged: dict[str, Attempt] = {}
    for attempt in attempts:
        if attempt.id:
            merged[attempt.id] = merged.get(attempt.id, attempt).merge(attempt)
    return tuple(sorted(merged.values(), key=lambda attempt: -attempt.last_modified))
