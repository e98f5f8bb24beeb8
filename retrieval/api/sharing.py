"""The methods for a library that several people edit at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from index.corrections import conflicts
from index.corrections.conflicts import Seen
from index.records.answers import Person
from index.storage import disk
from index.storage.database import FILE_NAME, Database
from retrieval.api.opening import Opening


class Sharing(Opening):
    _seen: tuple[Seen, ...] = ()

    @contextmanager
    def provided(self, *seen: Seen) -> Iterator[None]:
        """An edit made in here raises Conflict, and changes nothing, unless all is still as it was seen."""
        self._seen = seen
        try:
            yield
        finally:
            self._seen = ()

    def revision(self, person: Person) -> int:
        """Changes whenever a user says who they are."""
        with self._reading() as db:
            return conflicts.revision(db, person.number)

    @property
    def state(self) -> str:
        """Changes whenever anything is written, and now and then when nothing is."""
        # Readers too make a log, but leave it empty.
        files = disk.state_of(self.folder / FILE_NAME)
        return "-".join(f"{size:x}.{time:x}" for size, time in files if size)

    @contextmanager
    def _writing(self, create: bool = False) -> Iterator[Database]:
        with super()._writing(create) as db:
            for seen in self._seen:
                seen.check(db)
            yield db
