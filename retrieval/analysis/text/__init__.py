"""Find and read the text that stands still in the picture."""
