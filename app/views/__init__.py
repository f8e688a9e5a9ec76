"""Functions from a snapshot to what the browser shows: HTML, or arrays to paint."""
