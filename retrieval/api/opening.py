"""The library's folder, and the connection that the other parts of `Library` share."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from index.storage.connecting import connect
from index.storage.database import FILE_NAME, Database


class Opening:
    def __init__(self, folder: Path | str | None = None) -> None:
        if not (folder := folder or os.environ.get("RETRIEVE_LIBRARY")):
            import platformdirs

            folder = platformdirs.user_data_dir("retrieve", appauthor=False)
        self.folder = Path(folder).expanduser().absolute()
        self._connection: Database | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @property
    def exists(self) -> bool:
        """Only `index` and `enroll` create a library. Until then it reads as empty."""
        return os.path.exists(self.folder / FILE_NAME)  # noqa: PTH110 - Path.exists raises if access is denied

    def _db(self, create: bool = False) -> Database:
        known = self._connection
        if known is None or known.is_stale or (create and (known.is_stand_in or known.refusal)):
            self.close()
            self._connection = known = connect(self.folder, create)
        return known

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with (db := self._db()).reading():
            yield db

    @contextmanager
    def _writing(self, create: bool = False) -> Iterator[Database]:
        if self._connection and self._connection.refusal:
            self.close()  # There may be room by now.
        with (db := self._db(create)).writing():
            yield db
