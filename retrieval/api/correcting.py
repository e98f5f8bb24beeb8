"""The methods with which a user says who is who."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from index.corrections import log
from index.errors import RetrieveError
from index.identity import people
from index.query.finding import find_people, find_person
from index.records.answers import Edit, Failure, Hit, Person, Role, Video
from index.records.remains import Remains
from index.storage.database import Database
from retrieval.api.keeping import Keeping
from retrieval.options import Options

_DEFAULTS = Options()


class Correcting(Keeping):
    # The edit that this object made last. Its number is what `undo` takes.
    last_edit: Edit | None = None

    def enroll(
        self, cast: Mapping[str, Sequence[Path]], options: Options = _DEFAULTS
    ) -> tuple[list[Person], list[Failure]]:
        """Name people from their photos and voice clips. Returns them, and the files that were unusable."""
        from index.corrections.edits import enroll_people
        from retrieval.enrolment.cast import describe_cast

        self.last_edit = None
        embeddings, failures = describe_cast(cast, options)
        if not embeddings:
            return [], failures
        with self._editing(create=True) as db:
            return [people.person_by_id(db, person) for person in enroll_people(db, embeddings)], failures

    def name(
        self,
        who: str,
        name: str | None = None,
        aliases: Sequence[str] = (),
        *,
        remove_aliases: Sequence[str] = (),
        description: str | None = None,
        authority: str | None = None,
    ) -> Person:
        """Change whatever is given. An empty description or authority id clears it."""
        from index.corrections.describing import name_person

        with self._editing() as db:
            person = find_person(db, who)
            name_person(db, person, name, aliases, remove_aliases, description, authority)
            return people.person_by_id(db, person)

    def unname(self, who: str) -> Person:
        """Take off a wrong name, with its aliases, description and id. No caption brings it back."""
        from index.corrections.describing import unname_person

        with self._editing() as db:
            unname_person(db, person := find_person(db, who))
            return people.person_by_id(db, person)

    def ignore(self, who: str, *others: str) -> list[Person]:
        """Hide people who are nobody, in later videos too."""
        from index.corrections.describing import ignore_people

        with self._editing() as db:
            ids = list(dict.fromkeys(find_person(db, each) for each in (who, *others)))
            ignore_people(db, ids)
            return [people.person_by_id(db, person) for person in ids]

    def unignore(self, who: str, *others: str) -> list[Person]:
        """Show people again who were ignored. Only their ids find them."""
        from index.corrections.describing import unignore_people

        with self._editing() as db:
            ids = list(dict.fromkeys(find_person(db, each) for each in (who, *others)))
            unignore_people(db, ids)
            return [people.person_by_id(db, person) for person in ids]

    def merge(self, who: str, *others: str) -> Person:
        """Make one person of several. A name given alone stands for everyone who carries it."""
        from index.corrections.edits import merge_people

        with self._editing() as db:
            ids = [find_person(db, each) for each in (who, *others)] if others else find_people(db, who)
            return people.person_by_id(db, merge_people(db, ids))

    def split(self, who: str, parts: Iterable[Video | Hit]) -> Person:
        """Say that these hits, or whoever they are in these videos, are someone else. Returns that person."""
        from index.corrections.edits import split_person

        parts = list(parts)
        whole = [part.id for part in parts if isinstance(part, Video)]
        hits = [part for part in parts if isinstance(part, Hit)]
        with self._editing() as db:
            return people.person_by_id(db, split_person(db, find_person(db, who), whole, hits))

    def role(self, who: str, role: Role | str, hits: Iterable[Hit]) -> Person:
        """Say which role they have in these hits."""
        from index.corrections.edits import correct_roles

        if role not in tuple(Role):
            raise RetrieveError(f"{role!r} is not a role. Choose one of {', '.join(Role)}.")
        hits = list(hits)
        with self._editing() as db:
            correct_roles(db, person := find_person(db, who), Role(role), hits)
            return people.person_by_id(db, person)

    def undo(self, number: int | None = None) -> Edit:
        """Take back the edit with this number, or else the latest. Later edits stand."""
        from index.corrections.undoing import undo_edit

        with self._writing() as db:
            return undo_edit(db, number)

    def edits(self) -> list[Edit]:
        with self._reading() as db:
            return log.list_edits(db)

    def forget(self, who: str, always: bool = False) -> Remains:
        """Erase a person for good. With `always`, their name is kept out of later videos too."""
        from index.corrections.forgetting import forget_person
        from index.corrections.shredding import shred
        from retrieval.names.familiarity import usage_of

        with self._editing() as db:
            remains = forget_person(db, find_person(db, who), always, usage_of)
        shred(db)
        return remains

    @contextmanager
    def _editing(self, create: bool = False) -> Iterator[Database]:
        self.last_edit = None
        with self._writing(create) as db:
            yield db
            made = log.find_edit(db)
        self.last_edit = made
