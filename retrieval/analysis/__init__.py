"""From a file to its evidence."""
