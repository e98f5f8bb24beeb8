from itertools import combinations

import numpy as np

from index.records.spans import Span
from retrieval.analysis.voices.mixture import Mixture
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack


def first_seconds(path):
    with Media(path) as media, Soundtrack() as soundtrack:
        list(media.decode(soundtrack))
        return soundtrack.read(Span(0, min(3, soundtrack.seconds)))


def test_different_voices_do_not_sound_alike_for_sharing_a_noise(corpus):
    chance, vectors = np.random.default_rng(0), []
    for reader in sorted((corpus / "voices").iterdir())[:12]:
        sound = first_seconds(min(reader.iterdir()))
        hiss = chance.standard_normal(len(sound), np.float32) * sound.std() / 10
        vectors.append(Mixture().describe(sound + hiss).vector)
    assert np.mean([one @ other for one, other in combinations(vectors, 2)]) < 0.25
