"""Finding speech and describing voices."""
