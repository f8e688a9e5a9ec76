"""From settings to a tree and a cut, computed once and off the event loop."""
