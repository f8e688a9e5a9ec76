"""What differs between the places where the app runs. Only a host fills this in."""

from collections.abc import Callable
from dataclasses import dataclass

from ..reading import MAX_BYTES


@dataclass(frozen=True)
class Host:
    """One place where the app runs. The defaults are a server's.

    Attributes:
        owns_page: whether the address and the browser's storage are the app's to use. They are
            not when it is embedded in a notebook or in someone else's app.
        join: the address for a class, if the server is open to one.
        qr_code: that address as a picture, in a `data:` address.
        stored_page: from a stored page's contents, as JSON, to its HTML.
        most_bytes: the size of the largest file that a visitor may give.
        privacy: a sentence on who can see a visitor's data.
        answers_go: one on where the names and answers of homework go.
        link_reaches: one on who can open a link.
    """

    owns_page: bool = True
    join: str = ""
    qr_code: str = ""
    stored_page: Callable[[str], str] | None = None
    most_bytes: int = MAX_BYTES
    privacy: str = "No other visitor to the server can see your data."
    answers_go: str = (
        "Names and answers pass through the server that runs this page, which holds them only "
        "while the page is open and shows them to nobody else."
    )
    link_reaches: str = "The link works for those who can reach this server; the file, anywhere."
