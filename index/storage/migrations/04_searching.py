"""Index stems and on-screen text, and tally the hits."""

from contextlib import suppress
from types import SimpleNamespace
from typing import cast

from index.errors import RetrieveError
from index.records.answers import Video
from index.storage.database import Database
from index.storage.videos import as_path

_LINES = """fts5 (terms, text UNINDEXED, start UNINDEXED, end UNINDEXED,
    position UNINDEXED,  -- of the speaker's figure in the programme
    first_shot UNINDEXED, last_shot UNINDEXED,  -- the shots whose hits its terms may belong to
    tokenize = ascii, columnsize = 0)"""

_TABLES = f"""
DROP TABLE passages;
DROP TABLE spoken;
CREATE VIRTUAL TABLE spoken USING {_LINES};
CREATE VIRTUAL TABLE shown USING {_LINES};
CREATE TRIGGER lines_follow_video AFTER DELETE ON videos
BEGIN
    DELETE FROM spoken WHERE rowid >= old.id << 24 AND rowid < (old.id + 1) << 24;
    DELETE FROM shown WHERE rowid >= old.id << 24 AND rowid < (old.id + 1) << 24;
END;
CREATE INDEX hits_by_shot ON hits (video, shot, score);

CREATE TABLE tallies (video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE, packed BLOB NOT NULL);
CREATE TABLE untallied (video INTEGER PRIMARY KEY);
INSERT INTO untallied SELECT id FROM videos;
"""
_TRIGGER = """CREATE TRIGGER tallies_follow_{0} AFTER {0} ON hits
WHEN NOT EXISTS (SELECT 1 FROM untallied WHERE video = {1}.video)
BEGIN
    INSERT INTO untallied VALUES ({1}.video);
END"""


def migrate(db: Database) -> None:
    db.run("DROP TRIGGER words_follow_passage")
    db.run_script(_TABLES)
    for change, row in (("insert", "new"), ("update", "new"), ("delete", "old")):
        db.run(_TRIGGER.format(change, row))
    for video, path in db.rows("SELECT id, path FROM videos"):
        # `check` reports an analysis that is damaged.
        with suppress(RetrieveError):
            _index_words(db, cast(Video, SimpleNamespace(id=video, path=as_path(path))))


def _index_words(db: Database, video: Video) -> None:
    # Imported here, since a new library has no use for numpy.
    from index.storage.on_screen import save_on_screen
    from index.storage.serialisation import load_analysis
    from index.storage.speech import save_speech
    from index.storage.vocabulary import save_vocabulary

    evidence, programme = load_analysis(db, video)
    save_speech(db, video.id, programme)
    save_on_screen(db, video.id, evidence)
    save_vocabulary(db, video.id, evidence)
