"""One stream of updates to the browser, which no other stream can hold up."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable


class Feed:
    """Runs `update` after each change. Changes that come meanwhile are gathered into one more run.

    A run is cancelled if its `subject` changes, since nobody wants its result any more.
    """

    def __init__(
        self, update: Callable[[], Awaitable[None]], subject: Callable[[], Hashable]
    ) -> None:
        self._update, self._subject = update, subject
        self._task: asyncio.Task[None] | None = None
        self._working_on: Hashable = None
        self._stale = False

    def changed(self) -> None:
        """Run the update, now or when the current run has ended."""
        self._stale = True
        if self._working_on not in (None, self._subject()):
            self.cancel()
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())

    def cancel(self) -> None:
        """Stop the current run, if any."""
        if self._task:
            self._task.cancel()
        self._task = self._working_on = None

    async def _run(self) -> None:
        while self._stale:
            self._stale, self._working_on = False, self._subject()
            await self._update()
        self._working_on = None
