"""Fit how far the spelling of a recognised name can be trusted, and measure matching it by sound.

    python -m training.spoken_names FOLDER

Piper says names from Faker, and Whisper writes them down. FOLDER keeps what it heard.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from faker import Faker
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.spoken_voices import write_speech
from index.identity.heard import known_form
from index.records.evidence import Evidence, Recording
from index.records.names import name_key
from index.records.sounds import is_homophone, shelf_of
from retrieval.analysis.pipeline import analyse_sound
from retrieval.names.spoken.finding import find_names
from retrieval.names.spoken.spelling import features, spell
from retrieval.options import Options

NAMES, LIBRARIES = 330, (100, 10_000)
# The voices read English, so most names are ones that English speakers bear.
LOCALES = ("en_US", "en_GB") * 3 + ("en_IE", "en_IN", "en_NG", "es_MX", "de_DE", "it_IT")
SENTENCES = ("I'm {}.", "Thank you, {}.", "{} reports.", "Here's {}.", "That was {}.", "My name is {}.")


def made_up_names(count: int, seed: int) -> list[str]:
    Faker.seed(seed)
    fakers = [Faker(locale) for locale in LOCALES]
    return [f"{(faker := fakers[n % len(fakers)]).first_name()} {faker.last_name()}" for n in range(count)]


def hear_names(folder: Path) -> list[tuple[str, str, list[float]]]:
    """Each name of which two words or more were found: as it is, as heard, and each word's certainty."""
    kept, sound = folder / "heard.json", folder / "names.wav"
    names, chance = made_up_names(NAMES, 0), random.Random(0)
    if not kept.exists():
        folder.mkdir(parents=True, exist_ok=True)
        # The third voice is five times as slow.
        lines = [
            (chance.choices(range(3), (3, 3, 1))[0], chance.choice(SENTENCES).format(name)) for name in names
        ]
        spans = write_speech(sound, lines)
        empty = Evidence(Recording(spans[-1].end), "", ())
        (track,) = analyse_sound(sound, empty, Options(language="en", threads=1), lambda _: None).subtitles
        lines = (cue.lines[0] for cue in track.cues)
        words = [
            word
            for line in lines
            for word in zip(line.text.split(), line.starts, line.certainties, strict=True)
        ]
        kept.write_text(
            json.dumps([[w for w in words if span.start - 0.4 <= w[1] < span.end - 0.1] for span in spans])
        )
    return [
        (name, found.name, [certainty for _, _, certainty in words[found.first : found.end]])
        for name, words in zip(names, json.loads(kept.read_text()), strict=True)
        for found in find_names([text for text, _, _ in words])
        if found.end - found.first > 1
    ]


def fit_spelling(rows: list[tuple[str, str, list[float]]]) -> np.ndarray:
    """Prints the weights. Returns each name's probability from a fit that did not include it."""
    x = np.array([features(heard, certainties) for _, heard, certainties in rows])
    right = np.array([name_key(name) == name_key(heard) for name, heard, _ in rows])
    alike = np.array([is_homophone(name, heard) for name, heard, _ in rows])
    model = LogisticRegression(C=10).fit(x, right)
    print("WEIGHTS =", tuple(np.round([*model.intercept_, *model.coef_[0]], 2).tolist()))
    chances = cross_val_predict(LogisticRegression(C=10), x, right, cv=5, method="predict_proba")[:, 1]
    print(f"{right.sum()} of {NAMES} names are spelt right. In five folds:")
    for least in (0.5, 0.55, 0.6, 0.7, 0.8):
        given = chances >= least
        print(
            f"  from {least}: {given.sum()} given, {right[given].sum()} right, "
            f"{(alike & ~right)[given].sum()} the same sounds spelt another way"
        )
    return chances


def try_matching(rows: list[tuple[str, str, list[float]]], chances: np.ndarray) -> None:
    others = made_up_names(max(LIBRARIES), 1)
    for size in LIBRARIES:
        shelves = defaultdict(set)
        for name in others[:size]:
            shelves[shelf_of(name)].add(name)
        mended = spoilt = 0
        for (name, heard, _), chance in zip(rows, chances, strict=True):
            known = shelves[shelf_of(heard)] - {name}
            with_it = known_form(
                heard, chance, known | {name} if shelf_of(name) == shelf_of(heard) else known
            )
            mended += with_it == name != heard
            spoilt += known_form(heard, chance, known) not in (None, heard)
        misspelt = sum(name != heard for name, heard, _ in rows)
        print(
            f"Among {size:,} known names: {mended} of {misspelt} misspelt names are mended; "
            f"{spoilt} of {len(rows)} strangers take one"
        )
    mended = sum(spell(heard, sure, [name, *others[:20]])[0] == name != heard for name, heard, sure in rows)
    print(f"Written in the video among 20 others: {mended} are mended")


if __name__ == "__main__":
    found = hear_names(Path(sys.argv[1]))
    try_matching(found, fit_spelling(found))
