"""Write a file whole or not at all, over another only when told to, and never over a video of the library."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from index.errors import RetrieveError
from index.storage.database import Database
from index.storage.videos import absolute, as_path

_SOURCES = "SELECT path FROM files UNION ALL SELECT path FROM failures"


@dataclass
class Destinations:
    """Serves one export, of any number of files."""

    db: Database
    force: bool

    @contextmanager
    def file(self, path: Path) -> Iterator[Path]:
        """A hidden file to write, which takes the name `path` if all goes well. A link is not followed."""
        part = path.with_name(f".retrieve-{os.urandom(6).hex()}.part")
        try:
            self._check(path)
            part.touch(exist_ok=False)
            yield part
            with part.open("r+b") as file:
                os.fsync(file.fileno())
            # Encoding may have taken hours.
            self._check(path)
            part.replace(path)
        except OSError as error:
            reason = error.strerror if os.path.exists(path.parent) else "there is no such folder"  # noqa: PTH110
            raise RetrieveError(f"{path}: cannot be written: {reason}.") from error
        finally:
            with suppress(OSError):
                part.unlink()

    def _check(self, path: Path) -> None:
        # A video that is offline keeps its place.
        known = self.db.value(f"SELECT 1 FROM ({_SOURCES}) WHERE path = ?", bytes(absolute(path)))
        if known or (path.exists() and _identity(path) in self._identities):
            raise RetrieveError(
                f"{path}: this is a video of the library, so it is never replaced. Choose another name."
            )
        if path.exists() and not path.is_file():
            raise RetrieveError(f"{path}: this is a folder or a device, not a file. Choose another name.")
        if os.path.lexists(path) and not self.force:
            raise RetrieveError(f"{path}: exists already. Replace it with --force, or choose another name.")

    @cached_property
    def _identities(self) -> set[tuple[int, int]]:
        """Of the library's videos, by which they are known under any name."""
        found = set()
        for source in self.db.column(_SOURCES):
            with suppress(OSError):
                found.add(_identity(as_path(source)))
        return found


def destination(db: Database, path: Path, force: bool) -> AbstractContextManager[Path]:
    """For an export of one file."""
    return Destinations(db, force).file(path)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
