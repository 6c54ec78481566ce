"""Chat memory: the window, and the repositories under it."""
