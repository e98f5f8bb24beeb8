"""Say what a person is called and what they are. Each is one step of the caller's transaction."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from index.corrections.log import log_edit
from index.corrections.marks import figures_of, mark_figures
from index.errors import RetrieveError
from index.identity.people import ID, carried_names, refresh, shown_id
from index.identity.statements import Statement, save_statement, spelling_likeness, stated
from index.records.names import fits, name_key
from index.storage.database import Database

# Several times the longest real name; and a paragraph, or the longest address in common use.
LONGEST_NAME, LONGEST_TEXT = 200, 2000
# A new name this like the old (0..100) is another spelling of it. "Anne Leigh" is 71 for "Ann Lee".
RESPELLING = 70
# Pages link to an id, so it can't be a script.
_URI = re.compile(r"""(?i)(https?://[^/?#\s]|urn:|ark:|info:)[^\s<>"]+""")


def clean_name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise RetrieveError(f"A name may have at most {LONGEST_NAME} characters.")
    name = " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())
    if _has_controls(name) or not name_key(name):
        raise RetrieveError(f"{name!r} is not a name: it needs letters, and no control characters.")
    if ID.fullmatch(name):
        raise RetrieveError(f"{name} is an id, not a name. To join two people, use `retrieve merge`.")
    return name


def name_person(
    db: Database,
    person: int,
    name: str | None,
    aliases: Sequence[str],
    remove_aliases: Sequence[str],
    description: str | None,
    authority: str | None,
) -> None:
    """Change what is given. None leaves a field as it is, and an empty text clears it."""
    said = Statement(
        name=None if name is None else clean_name(name),
        aliases=tuple(map(clean_name, aliases)),
        removed=tuple(map(clean_name, remove_aliases)),
        description=description and _clean_description(description),
        authority=authority and _clean_authority(authority),
    )
    if said == Statement():
        raise RetrieveError("Give a name, an alias, a description or an id.")
    carried = carried_names(db, person)
    for alias in said.removed:
        if name_key(alias) not in map(name_key, carried[1:]):
            raise RetrieveError(f"{alias} is not an alias of {shown_id(person)}.")
    if said.aliases and not (said.name or carried):
        raise RetrieveError(f"{shown_id(person)} has no name yet. Give one before any alias.")
    changes = {"aliases removed": said.removed, "description": description, "id": authority}
    detail = ", ".join(what for what, change in changes.items() if change not in (None, ())) or None
    edit = log_edit(db, "name", person, [*filter(None, [said.name]), *said.aliases], detail)
    if carried and (said.name or said.aliases or said.removed):
        said = _keeping_what_was_read(db, person, said, carried)
    _state(db, edit, person, said)


def unname_person(db: Database, person: int) -> None:
    """Take off their name and all that went with it. No caption gives it to them again."""
    if not (names := carried_names(db, person)):
        raise RetrieveError(f"{shown_id(person)} has no name.")
    _state(db, log_edit(db, "unname", person, names), person, Statement(refused=tuple(names)))


def ignore_people(db: Database, people: Sequence[int]) -> None:
    """They stay in the library, so that they are recognised and hidden in later videos too."""
    _state_of_all(db, "ignore", people, Statement(ignored=True))


def unignore_people(db: Database, people: Sequence[int]) -> None:
    for person in people:
        if not stated(db, person).ignored:
            raise RetrieveError(
                f"{shown_id(person)} is not ignored. `retrieve people --ignored` lists who is."
            )
    _state_of_all(db, "unignore", people, Statement(unignored=True))


def _state_of_all(db: Database, kind: str, people: Sequence[int], said: Statement) -> None:
    first, *others = dict.fromkeys(people)
    edit = log_edit(db, kind, first, detail=f"and {', '.join(map(shown_id, others))}" if others else None)
    for person in (first, *others):
        _state(db, edit, person, said)


def _keeping_what_was_read(db: Database, person: int, said: Statement, carried: list[str]) -> Statement:
    """A given name replaces those that were read. If it is still the same person's, their aliases stay."""
    name, before = said.name or carried[0], stated(db, person)
    is_respelt = fits(name, carried[0]) or spelling_likeness(name, carried[0]) >= RESPELLING
    if not is_respelt and name_key(name) not in map(name_key, carried):
        return replace(said, afresh=True)
    if not before.name:
        said = replace(said, name=name, aliases=(*carried[1:], *said.aliases))
    # A caption's description goes with the caption's spelling.
    if is_respelt and name != carried[0] and said.description is None and before.description is None:
        said = replace(said, description=db.value("SELECT description FROM people WHERE id = ?", person))
    return said


def _state(db: Database, edit: int, person: int, said: Statement) -> None:
    save_statement(db, edit, person, said)
    mark_figures(db, edit, figures_of(db, person), person)
    refresh(db, [person])


def _clean_description(text: str) -> str:
    if len(text) > LONGEST_TEXT or _has_controls(text := " ".join(text.split())):
        raise RetrieveError(f"A description may have {LONGEST_TEXT} characters, and no control characters.")
    return unicodedata.normalize("NFC", text)


def _clean_authority(uri: str) -> str:
    if len(uri) > LONGEST_TEXT or _has_controls(uri := uri.strip()) or not _URI.fullmatch(uri):
        raise RetrieveError(
            f"{uri[:LONGEST_NAME]!r} is not an authority id. "
            "Give a whole URI, such as http://www.wikidata.org/entity/Q42."
        )
    return uri


def _has_controls(text: str) -> bool:
    return any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text)
