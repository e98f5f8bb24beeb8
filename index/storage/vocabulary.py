"""Which videos hold a word anywhere in their evidence."""

from index.records.evidence import Evidence
from index.records.sounds import sounds_like
from index.records.words import closed_up, words
from index.storage.database import Database

# Words this alike (0..100) are a letter or two apart. Below half, they are not worth sounding out.
NEAR_SPELLING, FAR_SPELLING = 80, 50
# A word may be declined by changing its last letter, if this many come before it.
SHORTEST_STEM = 4


def save_vocabulary(db: Database, video: int, evidence: Evidence) -> None:
    lines = [line for track in evidence.subtitles for cue in track.cues for line in cue.lines]
    texts = {
        *(line.text for line in evidence.text),
        *(f"{line.voice or ''} {line.text}" for line in lines),
        *(turn.label or "" for turn in evidence.turns),
        *(f"{mention.name} {mention.description or ''}" for mention in evidence.judged),
        *evidence.recording.tags.values(),
    }
    text = " ".join(texts)
    db.run("DELETE FROM vocabulary WHERE rowid = ?", video)
    db.insert("vocabulary", rowid=video, words=" ".join(sorted({*words(text), *words(closed_up(text))})))


def videos_with_words(db: Database, text: str, whole: bool = False) -> list[int]:
    """Those that have each word of the text, not necessarily together and perhaps with another ending."""
    stems = (word if word.isascii() or len(word) <= SHORTEST_STEM else word[:-1] for word in words(text))
    wanted = " ".join([f'"{word}"' for word in words(text)] if whole else [f'"{stem}"*' for stem in stems])
    return db.column("SELECT rowid FROM vocabulary WHERE vocabulary MATCH ?", wanted) if wanted else []


def words_like(db: Database, word: str) -> list[str]:
    """The library's words that may be a misreading or a mishearing of this one."""
    from rapidfuzz import fuzz, process

    db.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms USING fts5vocab (main, vocabulary, row)")
    terms = db.column("SELECT term FROM terms")
    near = process.extract(word, terms, scorer=fuzz.ratio, score_cutoff=FAR_SPELLING, limit=None)
    return [term for term, likeness, _ in near if likeness >= NEAR_SPELLING or sounds_like(term, word)]
