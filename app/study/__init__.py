"""Self-study: lessons, predicting a merge, checking working, and practice problems."""
