"""The library's file on a disk that may be read-only or full."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

FULL, BARRED = ("SQLITE_FULL", "SQLITE_IOERR"), ("SQLITE_CANTOPEN", "SQLITE_READONLY")


def error_code(error: BaseException | None) -> str:
    return getattr(error, "sqlite_errorname", "")


def is_writable(file: Path) -> bool:
    """Asked first, since SQLite would leave side files beside a read-only one that later bar writing."""
    return os.access(file, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def ways_to_read(file: Path) -> Iterator[tuple[str, str]]:
    """For reading that writes nothing: each a URI and a locking mode, the safest first."""
    uri, log = file.absolute().as_uri(), _log_of(file)
    if log.exists():
        # Through the side files, as when someone else is writing.
        yield f"{uri}?mode=ro", "NORMAL"
    if log.exists() and log.stat().st_size:
        # The log of a program that was killed holds the latest changes. This reads it into memory.
        yield f"{uri}?mode=ro&vfs=unix-none", "EXCLUSIVE"
    else:
        yield f"{uri}?immutable=1", "NORMAL"


def state_of(file: Path) -> list[tuple[int, int]]:
    """Something that changes when anyone writes to the library."""
    state = []
    for each in (file, _log_of(file)):
        with suppress(OSError):
            state.append(((status := each.stat()).st_size, status.st_mtime_ns))
    return state


@contextmanager
def new_file(file: Path) -> Iterator[Path]:
    """A draft that becomes the file, unless another program was quicker. So the file is never seen empty."""
    # Faces and voices are biometric data. SQLite's side files take the main file's mode.
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = file.with_name(f".{os.urandom(6).hex()}.part")
    try:
        draft.touch(mode=0o600)
        yield draft
        try:
            file.hardlink_to(draft)
        except OSError:
            # Some file systems have no links.
            if not file.exists():
                draft.rename(file)
    finally:
        draft.unlink(missing_ok=True)


def copy_database(db: sqlite3.Connection, copy: Path) -> None:
    """Into an empty file, as it is at one moment and with none of its free space. Writers are not held up."""
    copy.chmod(0o600)
    db.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(copy.absolute())])
    with closing(sqlite3.connect(copy)) as made:
        made.execute("PRAGMA journal_mode = WAL")


def _log_of(file: Path) -> Path:
    return Path(f"{os.path.realpath(file)}-wal")
