"""The Join panel: the address for a class, large enough to scan from the back of the room."""

from ..model.snapshot import Snapshot
from ..text.templating import render


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    return render("tabs/join.html", address=snapshot.host.join, code=snapshot.host.qr_code)
