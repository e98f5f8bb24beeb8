"""Names written on screen or in a side file, and what counts as one."""
