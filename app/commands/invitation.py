"""What the terminal says in classroom mode: where to join, and its QR code."""

import contextlib
import io
import sys
from collections.abc import Mapping

import segno

_WHITE_ON_BLACK = "\x1b[97;40m{}\x1b[0m"


def invite(addresses: Mapping[str, str]) -> None:
    """`addresses` holds each address to join at, the likeliest first, with its interface."""
    if not addresses:
        print(
            "This machine is on no network, so nobody else can join. "
            "Connect to the room's network or start a hotspot, then run this again."
        )
        return
    join, *others = addresses
    print(f"The class joins at {join}")
    with contextlib.suppress(UnicodeEncodeError):  # the output cannot hold block characters
        print(_qr_code(join))
    for address in others:
        print(f"If that does not open, try {address} ({addresses[address]})")
    print("Anyone on this network can open the app: there is no login and no encryption.")


def _qr_code(address: str) -> str:
    drawing = io.StringIO()
    segno.make_qr(address).terminal(drawing, compact=True)
    # The characters are the light modules, so a light theme would show a negative.
    style = _WHITE_ON_BLACK if sys.stdout.isatty() else "{}"
    return "\n".join(map(style.format, drawing.getvalue().splitlines()))
