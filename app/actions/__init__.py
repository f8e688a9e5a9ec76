"""What the browser may ask for. Importing a module here offers its actions."""

from . import (
    analysing,
    answering,
    assigning,
    downloading,
    editing,
    keeping,
    loading,
    looking,
    practising,
    studying,
)
from .registry import ACTIONS

__all__ = [
    "ACTIONS",
    "analysing",
    "answering",
    "assigning",
    "downloading",
    "editing",
    "keeping",
    "loading",
    "looking",
    "practising",
    "studying",
]
