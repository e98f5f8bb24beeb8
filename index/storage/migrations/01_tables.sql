-- What was observed.

CREATE TABLE videos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content TEXT NOT NULL UNIQUE,  -- SHA-256 of the file
    path BLOB NOT NULL,  -- the copy that hits point at
    kit TEXT NOT NULL,
    recipe TEXT NOT NULL,  -- the options and sidecars that it was analysed with
    seconds REAL NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    rate_frames INTEGER NOT NULL,
    rate_seconds INTEGER NOT NULL,
    timecode TEXT,
    lost TEXT NOT NULL,
    date TEXT,
    channel TEXT,
    programme TEXT
);
CREATE INDEX videos_by_date ON videos (date IS NULL, date);

CREATE TABLE files (
    path BLOB PRIMARY KEY,
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
    stamp TEXT NOT NULL  -- size and modification time, which spare reading the file again
) WITHOUT ROWID;
CREATE INDEX files_by_video ON files (video);
CREATE INDEX files_by_stamp ON files (stamp);

CREATE TABLE failures (
    path BLOB PRIMARY KEY,
    reason TEXT NOT NULL,
    stamp TEXT  -- set if the file is not worth another try until it changes
) WITHOUT ROWID;

CREATE TABLE analyses (
    video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
    packed BLOB NOT NULL
);

CREATE TABLE shots (
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
    number INTEGER NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    thumbnail BLOB NOT NULL,
    PRIMARY KEY (video, number)
);

-- What a user said.

CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    person INTEGER,
    names TEXT  -- the person's name from now on, then their aliases
);
CREATE INDEX edits_by_person ON edits (person);

-- "Whoever is at these times and places in this content is this person."
CREATE TABLE marks (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    content TEXT,
    spots TEXT NOT NULL,
    whole INTEGER NOT NULL,  -- whether the rest of their figure goes with them
    person INTEGER NOT NULL,
    -- How things stood before, for undo.
    figure INTEGER NOT NULL,
    was INTEGER NOT NULL,
    was_pinned INTEGER NOT NULL
);
CREATE INDEX marks_by_edit ON marks (edit);
CREATE INDEX marks_by_content ON marks (content);
CREATE INDEX marks_by_person ON marks (person);

-- Where a forgotten person was seen or heard, and when their name was written.
CREATE TABLE erasures (content TEXT NOT NULL, places BLOB NOT NULL);
CREATE INDEX erasures_by_content ON erasures (content);

-- Has a row from when someone is forgotten until the files have been rewritten without them.
CREATE TABLE unshredded (edit INTEGER NOT NULL);

-- What was inferred.

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    successor INTEGER,  -- rows are never deleted, so that every id keeps resolving
    name TEXT,
    description TEXT,
    named_by INTEGER,  -- the figure that gave the name, unless an edit did
    figures INTEGER NOT NULL DEFAULT 0,
    videos INTEGER NOT NULL DEFAULT 0,
    screen_seconds REAL NOT NULL DEFAULT 0,
    speaking_seconds REAL NOT NULL DEFAULT 0
);
CREATE INDEX people_by_time ON people (screen_seconds DESC, speaking_seconds DESC) WHERE figures > 0;

CREATE TABLE names (
    key TEXT NOT NULL,
    person INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (key, person)
) WITHOUT ROWID;
CREATE INDEX names_by_person ON names (person);

-- One human in one video, or in the files of one enrolment.
CREATE TABLE figures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    video INTEGER REFERENCES videos ON DELETE CASCADE,
    enrolment INTEGER REFERENCES edits ON DELETE CASCADE,
    position INTEGER NOT NULL,  -- in the programme
    origin INTEGER,  -- set if this only holds hits that an edit took from that figure
    person INTEGER,
    pinned INTEGER NOT NULL DEFAULT 0,  -- whether an edit chose the person
    link TEXT,  -- otherwise, what ties the figure to the person, and how surely
    trust REAL NOT NULL DEFAULT 1,
    name TEXT,
    name_key TEXT,
    description TEXT,
    source TEXT,
    named_at REAL,
    confidence REAL,
    screen_seconds REAL NOT NULL DEFAULT 0,
    speaking_seconds REAL NOT NULL DEFAULT 0
);
CREATE INDEX figures_by_video ON figures (video);
CREATE INDEX figures_by_enrolment ON figures (enrolment) WHERE enrolment IS NOT NULL;
CREATE INDEX figures_by_person ON figures (person, video, pinned, screen_seconds, speaking_seconds);
CREATE INDEX figures_by_name ON figures (person, name_key, source, confidence) WHERE name_key IS NOT NULL;

CREATE TABLE portraits (
    figure INTEGER PRIMARY KEY REFERENCES figures ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);

CREATE TABLE suggestions (
    figure INTEGER NOT NULL REFERENCES figures ON DELETE CASCADE,
    name TEXT NOT NULL,
    confidence REAL NOT NULL
);
CREATE INDEX suggestions_by_figure ON suggestions (figure);

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    figure INTEGER NOT NULL REFERENCES figures ON DELETE CASCADE,
    expert TEXT NOT NULL,
    reliability REAL NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX vectors_by_figure ON vectors (figure);

CREATE TABLE hits (
    figure INTEGER NOT NULL REFERENCES figures ON DELETE CASCADE,
    number INTEGER NOT NULL,  -- unique within the video
    video INTEGER NOT NULL,
    shot INTEGER NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    role TEXT NOT NULL,
    box TEXT,
    cues TEXT NOT NULL,
    own_score REAL NOT NULL,
    -- Kept in step with the figure, so that the best of a million hits come straight off an index.
    person INTEGER,
    score REAL,
    PRIMARY KEY (figure, number)
) WITHOUT ROWID;
CREATE INDEX hits_by_person ON hits (person, score DESC, video, start, end, role, shot);

CREATE TRIGGER hits_follow_figure AFTER UPDATE OF person, trust, pinned ON figures
WHEN old.person IS NOT new.person OR iif(old.pinned, 1, old.trust) != iif(new.pinned, 1, new.trust)
BEGIN
    UPDATE hits SET person = new.person, score = round(own_score * iif(new.pinned, 1, new.trust), 3)
    WHERE figure = new.id;
END;

-- Consecutive subtitles of one speaker. `spoken` indexes their words under the same id.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
    position INTEGER,  -- of the speaker's figure in the programme
    lines TEXT NOT NULL
);
CREATE INDEX passages_by_video ON passages (video);
CREATE VIRTUAL TABLE spoken USING fts5 (words, tokenize = ascii, columnsize = 0);
CREATE TRIGGER words_follow_passage AFTER DELETE ON passages
BEGIN
    DELETE FROM spoken WHERE rowid = old.id;
END;
