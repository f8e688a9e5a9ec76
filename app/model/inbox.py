"""Files on their way from the browser. They come in pieces: whole, one would break the socket."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hclust_core import InputError

from ..reading import MAX_BYTES


class Inbox:
    """Each file goes by the name that the browser keeps it under, so several can cross."""

    def __init__(self, make_room: Callable[[int], None]) -> None:
        self._make_room = make_room
        self._files: dict[str, bytearray | bytes] = {}
        self._refusals: dict[str, str] = {}
        self.uploads: set[str] = set()  # opened since the work was last saved

    @property
    def size(self) -> int:
        """The bytes that have arrived and not yet been read."""
        return sum(map(len, self._files.values()))

    def add(self, name: str, offset: int, piece: bytes) -> None:
        """Take in one piece of a file."""
        if offset == 0:
            self._files[name] = bytearray()
            self._refusals.pop(name, None)
        file = self._files.get(name)
        if isinstance(file, bytearray) and len(file) <= MAX_BYTES:
            try:
                if offset != len(file):
                    raise InputError("The file did not arrive whole. Try again.")
                self._make_room(len(piece))
                file += piece
            except InputError as error:
                self._refusals[name] = str(error)
                del self._files[name]

    @contextmanager
    def opened(self, name: str) -> Iterator[bytes]:
        """A file's bytes. They count against the memory until the block ends, and then go."""
        if name in self._refusals:
            raise InputError(self._refusals.pop(name))
        self.uploads.add(name)
        content = self._files[name] = bytes(self._files.get(name, b""))
        try:
            yield content
        finally:
            if self._files.get(name) is content:
                del self._files[name]
