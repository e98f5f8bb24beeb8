"""Find a forgotten person, and their name, in an analysis, and take them out."""
