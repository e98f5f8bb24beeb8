"""Names that are said, and whom each points at."""
