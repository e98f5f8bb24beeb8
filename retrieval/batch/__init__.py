"""From files and folders to an up-to-date library: many analyses at once, and one writer."""
