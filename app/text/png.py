"""A grey picture as a PNG file. The static site has no imaging library to do this."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray


def grey_png(levels: NDArray[np.uint8]) -> bytes:
    """From rows of levels, 0 for black and 255 for white."""
    height, width = levels.shape
    unfiltered = np.pad(levels, ((0, 0), (1, 0)))  # each row starts with its filter: none
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(unfiltered.tobytes()),
        b"IEND",
    )
    framed = (struct.pack(">I", len(x) - 4) + x + struct.pack(">I", zlib.crc32(x)) for x in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
