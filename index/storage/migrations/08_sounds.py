"""Shelve names by their sound, so that a name that was only heard can find its written form."""

from index.records.sounds import shelf_of
from index.storage.database import Database

TABLES = """
-- With the key of one of the person's written names, or with '' if they have a heard name of that sound.
CREATE TABLE sounds (
    shelf TEXT NOT NULL,
    key TEXT NOT NULL,
    person INTEGER NOT NULL,
    PRIMARY KEY (shelf, key, person)
) WITHOUT ROWID;
CREATE INDEX sounds_by_person ON sounds (person);

INSERT INTO sounds SELECT shelf_of(name), key, person FROM names WHERE key LIKE '% %';
"""


def migrate(db: Database) -> None:
    db.create_function("shelf_of", 1, shelf_of)
    db.run_script(TABLES)
