"""The library's files: the schema, and how records are written and read."""
