"""Writing a command's result and its notes."""

import os
import sys
from collections.abc import Sequence


def write(text: str, notes: Sequence[str]) -> None:
    """Print the notes on standard error, and the text as UTF-8 in any locale.

    A reader that stops early, as `head` does, is no fault.
    """
    print(*notes, file=sys.stderr)
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # Python flushes again as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
