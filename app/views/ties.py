"""Which cuts of a tree were or may have been decided by ties, for the browser’s note."""

from ..model.snapshot import Snapshot
from ..text.wording import TIE_NOTES
from .messages import Ties
from .scene import scene_id


def ties(snapshot: Snapshot) -> Ties:
    """By step, for the tree on screen."""
    return {
        "effects": snapshot.clustering.get_tie_effects(),
        "notes": TIE_NOTES,
        "scene": scene_id(snapshot),
    }
