"""Rewrite the library's files, so that what was erased can't be read from their free space."""

import os
import shutil
from collections import Counter
from pathlib import Path

from index.errors import RetrieveError
from index.storage.database import Database, explained
from index.storage.vectors import update_files

# Each try waits a second for readers to finish.
CHECKPOINT_TRIES = 30


def check_room(db: Database) -> None:
    """SQLite writes one copy of the library to its temporary folder, and then one to the write-ahead log."""
    size, folders = db.size, (db.folder, _temporary_folder())
    copies = Counter(folder.stat().st_dev for folder in folders)
    for folder in folders:
        needed, free = size * copies[folder.stat().st_dev], shutil.disk_usage(folder).free
        if free < needed:
            elsewhere = ", or set SQLITE_TMPDIR to another disk" * (needed > size or folder != db.folder)
            raise RetrieveError(
                f"{folder}: forgetting rewrites the library, which needs {needed / 1e6:,.1f} MB free there, "
                f"and there are {free / 1e6:,.1f} MB. Nothing was changed. Make room{elsewhere}."
            )


def shred(db: Database) -> None:
    """Rewrite the library's files if someone was forgotten, so that nothing of them can be read from them."""
    if not (edit := db.value("SELECT max(edit) FROM unshredded")):
        return
    with db.writing():
        update_files(db)
    with explained(db.folder):
        db.run_in_turn("VACUUM")
        # The old pages stay in the write-ahead log for as long as anyone is reading them.
        if all(db.value("PRAGMA wal_checkpoint(TRUNCATE)") for _ in range(CHECKPOINT_TRIES)):
            raise RetrieveError(
                f"{db.folder}: another program is reading the library, so erased data is still in its files. "
                "Close that program and run `retrieve check`."
            )
    with db.writing():
        db.run("DELETE FROM unshredded WHERE edit <= ?", edit)


def _temporary_folder() -> Path:
    """The first of these that it may write to is the one that SQLite uses."""
    choices = os.environ.get("SQLITE_TMPDIR"), os.environ.get("TMPDIR"), "/var/tmp", "/usr/tmp", "/tmp"
    return Path(next((each for each in choices if each and os.access(each, os.W_OK | os.X_OK)), "."))
