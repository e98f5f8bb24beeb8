"""The library's tables, as numbered steps. Its format version is the number of steps that have been run.

A step is an SQL script, or a Python module with a function `migrate(db)`. A released step never changes.
"""

from pathlib import Path

MIGRATIONS = tuple(sorted(Path(__file__).parent.glob("[0-9][0-9]_*")))
