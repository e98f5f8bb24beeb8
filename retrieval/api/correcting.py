"""The methods with which a user says who is who, and keeps the library in order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from index.errors import RetrieveError
from index.identity import people
from index.query.finding import find_people, find_person
from index.records.answers import (
    Edit,
    Failure,
    Hit,
    Person,
    Video,
)
from index.upkeep import files
from retrieval.api.opening import Opening
from retrieval.options import Options

if TYPE_CHECKING:
    from index.upkeep.checking import Checkup

_DEFAULTS = Options()


class Correcting(Opening):
    def enroll(
        self, cast: Mapping[str, Sequence[Path]], options: Options = _DEFAULTS
    ) -> tuple[list[Person], list[Failure]]:
        """Name people from their photos and voice clips. Returns them, and the files that were unusable."""
        from index.corrections.edits import enroll_people
        from retrieval.enrolment.cast import describe_cast

        embeddings, failures = describe_cast(cast, options)
        if not embeddings:
            return [], failures
        with self._writing(create=True) as db:
            return [people.person_by_id(db, person) for person in enroll_people(db, embeddings)], failures

    def name(self, who: str, name: str, aliases: Sequence[str] = ()) -> Person:
        from index.corrections.edits import name_person

        with self._writing() as db:
            name_person(db, person := find_person(db, who), name, aliases)
            return people.person_by_id(db, person)

    def merge(self, who: str, *others: str) -> Person:
        """Make one person of several. A name given alone stands for everyone who carries it."""
        from index.corrections.edits import merge_people

        with self._writing() as db:
            ids = [find_person(db, each) for each in (who, *others)] if others else find_people(db, who)
            return people.person_by_id(db, merge_people(db, ids))

    def split(self, who: str, parts: Iterable[Video | Hit]) -> Person:
        """Say that these hits, or whoever they are in these videos, are someone else. Returns that person."""
        from index.corrections.edits import split_person

        parts = list(parts)
        whole = [part.id for part in parts if isinstance(part, Video)]
        hits = [(part.video.id, part.number) for part in parts if isinstance(part, Hit)]
        with self._writing() as db:
            return people.person_by_id(db, split_person(db, find_person(db, who), whole, hits))

    def undo(self) -> Edit:
        from index.corrections.edits import undo_edit

        with self._writing() as db:
            return undo_edit(db)

    def edits(self) -> list[Edit]:
        from index.corrections.edits import list_edits

        with self._reading() as db:
            return list_edits(db)

    def forget(self, who: str) -> None:
        """Erase a person for good."""
        from index.corrections.forgetting import forget_person, shred

        with self._writing() as db:
            forget_person(db, find_person(db, who))
        shred(db)

    def remove(self, paths: Iterable[Path | str]) -> None:
        """Take videos, or the records of their failure, out of the library. Their files are not touched."""
        with self._writing() as db:
            files.remove_paths(db, map(Path, paths))

    def check(self) -> Checkup:
        """Verify the library and rebuild its FAISS files."""
        from index.corrections.forgetting import shred
        from index.storage.vectors import rebuild_files
        from index.upkeep.checking import check_library

        if not self.exists:
            raise RetrieveError(f"{self.folder}: there is no library here.")
        with self._reading() as db:
            checkup = check_library(db)
        shred(db)
        with self._writing() as db:
            rebuild_files(db)
        return checkup
