"""The methods that keep the library in order."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from index.errors import RetrieveError
from index.storage import disk
from index.storage.database import FILE_NAME, explained
from index.upkeep import files
from retrieval.api.opening import Opening

if TYPE_CHECKING:
    from index.upkeep.checking import Checkup


class Keeping(Opening):
    def remove(self, paths: Iterable[Path | str]) -> None:
        """Take videos, or the records of their failure, out of the library. Their files are not touched."""
        with self._writing() as db:
            files.remove_paths(db, map(Path, paths))

    def check(self) -> Checkup:
        """Verify the library and rebuild its FAISS files."""
        from index.corrections.shredding import shred
        from index.storage.vectors import rebuild_files
        from index.upkeep.checking import check_library

        self._must_exist()
        with self._reading() as db:
            checkup = check_library(db)
        if checkup.rebuilt:
            shred(db)
            with self._writing() as db:
                rebuild_files(db)
        return checkup

    def backup(self, path: Path | str, force: bool = False) -> None:
        """Copy the library, as it is at one moment, to one file. Others may go on writing meanwhile."""
        from retrieval.exports.destination import destination

        self._must_exist()
        path, db = Path(path).expanduser(), self._db()
        if path.name.startswith(FILE_NAME) and path.parent.resolve() == self.folder.resolve():
            raise RetrieveError(f"{path}: this is the library's own file. Choose another name.")
        with explained(self.folder), destination(db, path, force) as draft:
            try:
                disk.copy_database(db, draft)
            except sqlite3.OperationalError as error:
                raise RetrieveError(f"{path}: cannot be written: {error}. Is there room for it?") from error

    def _must_exist(self) -> None:
        if not self.exists:
            raise RetrieveError(f"{self.folder}: there is no library here.")
