-- What an edit says of a person, as the JSON of a `Statement`. `edits.names` is only shown in the log.
CREATE TABLE statements (
    person INTEGER NOT NULL,
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    said TEXT NOT NULL,
    PRIMARY KEY (person, edit)
) WITHOUT ROWID;
CREATE INDEX statements_by_edit ON statements (edit);
INSERT INTO statements
SELECT person, id, json_object(
    'afresh', json('true'), 'name', json_extract(names, '$[0]'), 'aliases', json_remove(names, '$[0]'))
FROM edits WHERE names NOT NULL;

CREATE INDEX marks_by_former ON marks (was);
ALTER TABLE edits ADD detail TEXT;
ALTER TABLE people ADD ignored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD authority TEXT;
CREATE INDEX people_ignored ON people (id) WHERE ignored;
CREATE INDEX people_by_authority ON people (authority) WHERE authority IS NOT NULL;

-- "Whoever is at this spot in this content has this role, from start to end."
CREATE TABLE roles (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    content TEXT NOT NULL,
    spots TEXT NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    role TEXT NOT NULL
);
CREATE INDEX roles_by_edit ON roles (edit);
CREATE INDEX roles_by_content ON roles (content);

-- A figure's hits as association gave them, for as long as `hits` has them in other roles.
CREATE TABLE recast (
    figure INTEGER PRIMARY KEY REFERENCES figures ON DELETE CASCADE,
    spots TEXT NOT NULL,
    hits TEXT NOT NULL
);
-- The numbers of those that a hit was made from, and the position of the figure that lends it its face.
ALTER TABLE hits ADD sources TEXT;
ALTER TABLE hits ADD face INTEGER;

-- Videos whose roles have to be worked out again.
CREATE TABLE unsettled (video INTEGER PRIMARY KEY);
INSERT INTO unsettled
SELECT DISTINCT video FROM figures WHERE video NOT NULL GROUP BY person, video HAVING count(*) > 1;
CREATE TRIGGER roles_follow_person AFTER UPDATE OF person ON figures
WHEN old.person IS NOT new.person AND new.video NOT NULL
BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (new.video);
END;

-- Edits that fit nothing in the present analysis of a content, or whose file now holds another programme.
CREATE TABLE unplaced (
    content TEXT NOT NULL,
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    path BLOB NOT NULL,
    PRIMARY KEY (content, edit)
) WITHOUT ROWID;
CREATE INDEX unplaced_by_edit ON unplaced (edit);

-- The salted hashes of a forgotten person's names. They apply to the videos up to `newest`, or `always`.
CREATE TABLE forgotten (
    edit INTEGER PRIMARY KEY,
    hashes BLOB NOT NULL,
    newest INTEGER NOT NULL,
    always INTEGER NOT NULL
);
CREATE TABLE salt (salt BLOB NOT NULL);
INSERT INTO salt VALUES (randomblob(16));
ALTER TABLE erasures ADD edit INTEGER;
-- Earlier erasures did not say which edit made them, so the latest stands for all.
UPDATE erasures SET edit = (SELECT max(id) FROM edits WHERE kind = 'forget');

-- The FAISS file that was last written for each expert. Any other file is not trusted.
CREATE TABLE vector_files (expert TEXT PRIMARY KEY, newest INTEGER NOT NULL, checksum INTEGER NOT NULL);
