"""What a student is told about an answer."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Verdict:
    """`pairs` holds a caption and a sum for each pair that is worth seeing."""

    is_right: bool
    headline: str
    pairs: tuple[tuple[str, str], ...] = ()
    slip: str = ""
    note: str = ""

    def noting(self, *sentences: str) -> Verdict:
        """With these sentences added to its note."""
        return replace(self, note=" ".join(filter(None, (self.note, *sentences))))
