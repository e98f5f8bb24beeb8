"""Write a file whole or not at all, over another only when told to, and never over a video of the library."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from index.errors import RetrieveError
from index.storage.database import Database
from index.storage.videos import absolute, as_path


@contextmanager
def destination(db: Database, path: Path, force: bool) -> Iterator[Path]:
    """A hidden file to write, which takes the name `path` if all goes well. A link is not written through."""
    part = path.with_name(f".retrieve-{os.urandom(6).hex()}.part")
    try:
        _check(db, path, force)
        part.touch(exist_ok=False)
        yield part
        with part.open("r+b") as file:
            os.fsync(file.fileno())
        # Encoding may have taken hours.
        _check(db, path, force)
        part.replace(path)
    except OSError as error:
        reason = error.strerror if os.path.exists(path.parent) else "there is no such folder"  # noqa: PTH110
        raise RetrieveError(f"{path}: cannot be written: {reason}.") from error
    finally:
        with suppress(OSError):
            part.unlink()


def _check(db: Database, path: Path, force: bool) -> None:
    sources = list(map(as_path, db.column("SELECT path FROM files UNION SELECT path FROM failures")))
    # A video that is offline keeps its place.
    if absolute(path) in sources or (path.exists() and _is_among(path, sources)):
        raise RetrieveError(
            f"{path}: this is a video of the library, so it is never replaced. Choose another name."
        )
    if path.exists() and not path.is_file():
        raise RetrieveError(f"{path}: this is a folder or a device, not a file. Choose another name.")
    if os.path.lexists(path) and not force:
        raise RetrieveError(f"{path}: exists already. Replace it with --force, or choose another name.")


def _is_among(path: Path, others: list[Path]) -> bool:
    """Whether it is one of these files under any name."""
    own = path.stat()
    for other in others:
        with suppress(OSError):
            if os.path.samestat(own, other.stat()):
                return True
    return False
