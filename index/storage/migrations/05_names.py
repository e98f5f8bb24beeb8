"""Give each candidate name a probability. Nobody's name changes until it is next chosen."""

from index.records.names import name_key
from index.storage.database import Database

TABLES = """
ALTER TABLE names ADD probability REAL NOT NULL DEFAULT 1;

-- A person's candidate names that are too doubtful to carry.
CREATE TABLE suggested_names (
    key TEXT NOT NULL,
    person INTEGER NOT NULL,
    name TEXT NOT NULL,
    probability REAL NOT NULL,
    PRIMARY KEY (key, person)
) WITHOUT ROWID;
CREATE INDEX suggested_names_by_person ON suggested_names (person);

-- Doubtful readings may add up to a name, so they keep all that a figure's own name has.
ALTER TABLE suggestions ADD name_key TEXT;
ALTER TABLE suggestions ADD description TEXT;
ALTER TABLE suggestions ADD source TEXT NOT NULL DEFAULT 'caption';
ALTER TABLE suggestions ADD named_at REAL;
ALTER TABLE suggestions ADD spelling REAL NOT NULL DEFAULT 1;
ALTER TABLE figures ADD spelling REAL NOT NULL DEFAULT 1;
UPDATE suggestions SET name_key = name_key(name);

-- Every name that was read for a figure.
CREATE VIEW readings AS
SELECT id AS figure, person, video, name, name_key, description, source, named_at, confidence, spelling
FROM figures WHERE name_key NOT NULL
UNION ALL
SELECT id, person, video, s.name, s.name_key, s.description, s.source, s.named_at, s.confidence, s.spelling
FROM figures JOIN suggestions s ON s.figure = id;

UPDATE names SET probability = coalesce((
    SELECT max(confidence) FROM figures WHERE person = names.person AND name_key = key
    AND (SELECT named_by FROM people WHERE id = names.person) NOT NULL), 1);
INSERT INTO suggested_names
SELECT s.name_key, person, s.name, max(s.confidence) FROM figures f JOIN suggestions s ON s.figure = f.id
WHERE person NOT NULL AND NOT EXISTS (SELECT 1 FROM names WHERE key = s.name_key AND person = f.person)
GROUP BY s.name_key, person;
"""


def migrate(db: Database) -> None:
    db.create_function("name_key", 1, name_key)
    db.run_script(TABLES)
