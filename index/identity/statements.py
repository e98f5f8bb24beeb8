"""What users have said of a person. Each edit holds only its own change, so any one can be taken back."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from index.records.names import fits, is_full, is_short_for, name_key
from index.storage.database import Database

# Two readings of one caption are this alike (0..100): "Ann Lea" is 86, and "Jane Smith" 80 for "John Smith".
MISREADING = 85


@dataclass(frozen=True)
class Statement:
    """One edit's change. None leaves a field as it is, and an empty text clears it."""

    # Whether this is another name altogether, so that what went with the old one no longer holds.
    afresh: bool = False
    name: str | None = None
    aliases: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    description: str | None = None
    authority: str | None = None
    ignored: bool = False
    unignored: bool = False
    # People who were merged into this one, and whose statements fill the gaps.
    joined: tuple[int, ...] = ()


@dataclass(frozen=True)
class Stated:
    """All statements about a person, added up."""

    name: str | None = None
    aliases: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    description: str | None = None
    authority: str | None = None
    ignored: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """The name, then the aliases. If there are any, they replace all that were read."""
        if not self.name:
            return ()
        return self.name, *_without(self.aliases, (self.name,))

    def refuses(self, name: str) -> bool:
        """Whether this name or key was taken off, or is a form or a misreading of one that was."""
        if not self.refused or name_key(name) in map(name_key, self.names):
            return False
        return any(
            is_short_for(name, wrong)
            or (is_full(name_key(wrong)) and fits(name, wrong))
            or spelling_likeness(name, wrong) >= MISREADING
            for wrong in self.refused
        )


def spelling_likeness(first: str, second: str) -> float:
    from rapidfuzz import fuzz

    return fuzz.ratio(name_key(first), name_key(second))


def save_statement(db: Database, edit: int, person: int, statement: Statement) -> None:
    said = {field: value for field, value in asdict(statement).items() if value or value == ""}
    db.run("INSERT OR REPLACE INTO statements VALUES (?, ?, ?)", person, edit, json.dumps(said))


def read_statement(said: str) -> Statement:
    fields: dict[str, Any] = json.loads(said)
    fields |= {field: tuple(value) for field, value in fields.items() if isinstance(value, list)}
    return Statement(**fields)


def stated(db: Database, person: int) -> Stated:
    now = Stated()
    for said in db.column("SELECT said FROM statements WHERE person = ? ORDER BY edit", person):
        statement = read_statement(said)
        now = _after(now, statement)
        for other in statement.joined:
            now = _joined(now, stated(db, other))
    return now


def _after(now: Stated, said: Statement) -> Stated:
    if said.afresh or said.refused:
        now = Stated(refused=now.refused, ignored=now.ignored)
    return Stated(
        name=said.name or now.name,
        aliases=_without((*now.aliases, *said.aliases), said.removed),
        refused=(*now.refused, *said.refused),
        description=now.description if said.description is None else said.description,
        authority=now.authority if said.authority is None else said.authority,
        ignored=said.ignored or (now.ignored and not said.unignored),
    )


def _joined(ours: Stated, theirs: Stated) -> Stated:
    return replace(
        ours,
        name=ours.name or theirs.name,
        aliases=(*ours.aliases, *theirs.names),
        refused=(*ours.refused, *theirs.refused),
        description=theirs.description if ours.description is None else ours.description,
        authority=ours.authority or theirs.authority,
    )


def _without(names: tuple[str, ...], unwanted: tuple[str, ...]) -> tuple[str, ...]:
    """Each name once, in its latest spelling."""
    keys = set(map(name_key, unwanted))
    return tuple({key: name for name in names if (key := name_key(name)) not in keys}.values())
