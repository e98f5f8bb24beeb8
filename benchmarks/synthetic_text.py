"""Give a synthetic library transcripts and text on screen.

Words are drawn by their frequency in English, from wordfreq, 8,000 to the hour. Words drawn one by one hardly
ever make the same phrase twice, so set phrases are mixed in.
"""

from collections.abc import Iterator

import numpy as np
from wordfreq import get_frequency_dict

from index.records.answers import Role
from index.records.spans import Span
from index.storage.database import Database
from index.storage.lines import Line, Medium, save_lines

VOCABULARY = 100_000
SPOKEN_WORDS, SHOWN_WORDS = 10, 4
# Of two lines each, in a video.
HEADLINES = 50
# How often each is said in an hour. It is shown a quarter as often.
PHRASES = {"good evening": 2.0, "the prime minister": 1.0, "cost of living": 0.1, "the miners' strike": 0.02}


def fill_text(db: Database, chance: np.random.Generator) -> None:
    frequencies = dict(list(get_frequency_dict("en").items())[:VOCABULARY])
    vocabulary, bounds = np.array(list(frequencies), object), np.cumsum(list(frequencies.values()))

    def texts(count: int, length: int, hours: float) -> Iterator[str]:
        drawn = vocabulary[np.searchsorted(bounds, chance.random((count, length)) * bounds[-1])]
        for phrase, rate in PHRASES.items():
            drawn[chance.integers(count, size=chance.poisson(rate * hours)), 0] = phrase
        return (" ".join(words).capitalize() for words in drawn)

    for video, seconds in db.rows("SELECT id, seconds FROM videos"):
        heard = db.rows(
            """SELECT start, end, min(position) FROM figures f CROSS JOIN hits ON figure = id
               WHERE f.video = ? AND role != ? GROUP BY shot""",
            *(video, Role.SILENT),
        )
        said = texts(2 * len(heard), SPOKEN_WORDS, seconds / 3600)
        lines = [
            Line(half, f"{next(said)}.", figure)
            for start, end, figure in heard
            for half in Span(start, end).split([(start + end) / 2])
        ]
        save_lines(db, Medium.SPOKEN, video, [lines])

        shown = texts(2 * HEADLINES, SHOWN_WORDS, seconds / 3600 / 4)
        spans = (Span(start, start + 6) for start in np.sort(chance.random(HEADLINES)) * (seconds - 6))
        blocks = [[Line(span, next(shown).upper()), Line(span, next(shown))] for span in spans]
        sql = "SELECT name, named_at FROM figures WHERE video = ? AND name NOT NULL"
        captions = [[Line(Span(time, time + 4), name)] for name, time in db.rows(sql, video)]
        save_lines(db, Medium.SHOWN, video, blocks + captions)
