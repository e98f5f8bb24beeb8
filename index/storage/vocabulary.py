"""Which videos hold a word anywhere in their evidence."""

from index.records.evidence import Evidence
from index.storage.database import Database
from index.storage.speech import words


def save_vocabulary(db: Database, video: int, evidence: Evidence) -> None:
    lines = [line for track in evidence.subtitles for cue in track.cues for line in cue.lines]
    texts = {
        *(line.text for line in evidence.text),
        *(f"{line.voice or ''} {line.text}" for line in lines),
        *(turn.label or "" for turn in evidence.turns),
    }
    db.run("DELETE FROM vocabulary WHERE rowid = ?", video)
    db.insert("vocabulary", rowid=video, words=" ".join(sorted(set(words(" ".join(texts))))))


def videos_with_words(db: Database, text: str) -> list[int]:
    """Those that have each word of the text, not necessarily together."""
    wanted = " ".join(f'"{word}"' for word in words(text))
    return db.column("SELECT rowid FROM vocabulary WHERE vocabulary MATCH ?", wanted) if wanted else []
