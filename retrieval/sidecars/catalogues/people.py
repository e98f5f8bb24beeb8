"""The user's table of people: a name or an id, and columns such as party."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from index.errors import RetrieveError
from retrieval.sidecars.subtitles.cues import pasted_name, tidy
from retrieval.sidecars.table import headed, read_tables

COLUMNS = {
    "name": headed("name", "full name", "person name", "speaker name", "person", "speaker", "who"),
    "id": headed("person id", "authority id", "uri", "wikidata", "wikidata id", "id", "identifier"),
    "surname": headed("surname", "last name", "family name"),
    "first name": headed("first name", "given name", "forename"),
}


@dataclass(frozen=True)
class PersonRow:
    line: int
    name: str | None
    # As typed: an id in the library, or an authority's URI.
    id: str | None
    # The other columns that hold something, by their headings as written.
    details: dict[str, str]


def read_people(path: Path, encoding: str | None = None) -> list[PersonRow]:
    people = []
    spellings: dict[tuple[str, str], str] = {}

    def alike(heading: str, cell: str) -> str:
        """People are grouped by these, so "green" and "Green." are spelt as the first of them is."""
        plain = tidy(unicodedata.normalize("NFKC", cell))
        return spellings.setdefault((heading, plain.casefold().rstrip(".")), plain)

    for table in read_tables(path, COLUMNS, ["name or id or surname"], encoding):
        for row in table.rows:
            name, given, surname = (row.cells[key] for key in ("name", "first name", "surname"))
            # Beside a surname, "name" may head the first names.
            if surname not in name or not name:
                name = f"{given or name} {surname}"
            name = pasted_name(name)
            if name or row.cells["id"]:
                details = {heading: alike(heading, cell) for heading, cell in row.others.items() if cell}
                people.append(PersonRow(row.line, name or None, row.cells["id"] or None, details))
    if not people:
        raise RetrieveError(f"{path}: lists nobody. Give each row a name or an id.")
    return people
