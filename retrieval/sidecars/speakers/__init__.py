"""Read files that say who speaks when."""
