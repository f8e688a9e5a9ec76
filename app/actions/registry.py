"""The table of actions. A control names one in its `data-action` attribute."""

from collections.abc import Awaitable, Callable, Mapping

from ..state import State

Fields = Mapping[str, str]
Reply = Mapping[str, object] | None

ACTIONS: dict[str, Callable[[State, Fields], Awaitable[Reply]]] = {}


def action[Action: Callable[[State, Fields], Awaitable[Reply]]](handler: Action) -> Action:
    """Offer a handler to the browser under its own name. What it returns is sent back."""
    ACTIONS[handler.__name__] = handler
    return handler
