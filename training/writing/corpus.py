"""Real caption and credit texts, labelled by people at CLAMS and GBH, and their division into folds."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from index.records.names import plain_words

# Texts teach what words mean, or what a caption looks like given those meanings, or are held out.
WORDS, LAYOUTS, HELD_OUT = range(3)
_FOLDS = WORDS, WORDS, LAYOUTS, LAYOUTS, HELD_OUT
# A second surname or a generation, which a label may leave out.
_ENDINGS = r"( [A-Z]\w+(?=$|,))?(,? (Jr|Sr)\b\.?| I{2,3}\b)?"


class Chyron(NamedTuple):
    rows: list[str]
    # As it stands in one of the rows, without rank or party.
    name: str


class Credit(NamedTuple):
    role: str
    name: str


def fold_of(text: str) -> int:
    return _FOLDS[Random("+".join(["fold of", *plain_words(text)])).randrange(len(_FOLDS))]


def chyrons(folder: Path, fold: int) -> list[Chyron]:
    """Each person's captions are in one fold. Rows whose labelled name is not in the text are left out."""
    found = {}
    for row in _rows(folder / "chyrons.tsv"):
        rows = [" ".join(line.split()) for line in row["text"].split("\\n") if line.strip()]
        family, _, given = row["name_normalized"].replace("\\n", "").partition(",")
        if family.strip() and (first := re.search(r"\w+", given)):
            name = rf"(?i)\b(\w\. ?)*{first[0]}\b.*?{re.escape(family.strip())}{_ENDINGS}"
            if match := next(filter(None, (re.search(name, line) for line in rows)), None):
                found[tuple(rows)] = Chyron(rows, match[0]), fold_of(f"{first[0]} {family}")
    return [chyron for chyron, own in found.values() if own == fold]


def credits(folder: Path, fold: int) -> list[Credit]:
    """Each role is in one fold."""
    pairs = (
        pair.replace("*", "").partition("=")
        for row in _rows(folder / "credits.tsv")
        if row["scene_label"] == "credits"
        for pair in row["role_fillers"].split("|")
    )
    found = {
        Credit(role.strip(), name.strip()) for role, _, name in pairs if role and name and "?" not in name
    }
    return sorted(credit for credit in found if fold_of(credit.role) == fold)


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
