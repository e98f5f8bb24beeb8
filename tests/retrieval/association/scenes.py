"""Write evidence the way a director would: shot by shot, with who is seen and who is heard."""

import zlib

import numpy as np

from index.experts.pooling import unit
from index.records.box import Box
from index.records.evidence import (
    AGREEMENT_UNIT,
    LIP_RATE,
    MOST_LAG,
    Embedding,
    Evidence,
    Recording,
    Shot,
    Track,
    Turn,
)
from index.records.mentions import Mention
from index.records.spans import Span
from retrieval.association import associate

# Lip motion, synchrony and clarity.
LIPS = {
    "speaks": (0.09, 0.38, 1.0),
    "listens": (0.02, 0.0, 1.0),
    "mouths": (0.09, 0.0, 1.0),
    "photo": (0.003, 0.0, 1.0),
    "hidden": (0.05, 0.0, 0.0),
}
LOWER_LEFT, LOWER_RIGHT, ACROSS = (
    Box(0.08, 0.8, 0.25, 0.06),
    Box(0.6, 0.8, 0.25, 0.06),
    Box(0.05, 0.8, 0.4, 0.06),
)


def in_step(synchrony, lag=0):
    """Agreement at one lag and at no other."""
    return (
        np.outer(synchrony / AGREEMENT_UNIT, np.arange(-MOST_LAG, MOST_LAG + 1) == lag)
        .round()
        .astype(np.int8)
    )


class Scene:
    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.shots, self.tracks, self.turns, self.mentions = [], [], [], []
        self.now = 0.0

    def embedding(self, expert, who, reliability, noise=0.6):
        own = unit(np.random.default_rng(zlib.crc32(f"{expert}{who}".encode())).normal(size=128))
        return Embedding(expert, unit(own + noise * unit(self.random.normal(size=128))), reliability)

    def shot(self, voice=None, seconds=4.0, caption=None, at=LOWER_LEFT, view=None, label=None, **faces):
        """Faces run left to right, each as who=lips. A trailing underscore repeats a face."""
        span = Span(self.now, self.now + seconds)
        for place, (who, lips) in enumerate(faces.items()):
            box = Box((place + 0.5) / len(faces) - 0.06, 0.2, 0.12, 0.3)
            self.face(who.rstrip("_"), lips, span, box)
        if voice:
            self.turns.append(Turn(span, (self.embedding("campplus", voice, 0.8),), label))
        if caption:
            self.mentions.append(Mention(caption, "caption", span, 0.97, "Title", at, banner=at is ACROSS))
        self.shots.append(Shot(span, len(self.shots) + 100 if view is None else view))
        self.now = span.end
        return self

    def face(self, who, lips, span, box):
        motion, synchrony, clarity = (
            np.full(round(span.seconds * LIP_RATE), value, np.float32) for value in LIPS[lips]
        )
        series = motion, in_step(synchrony), clarity
        embedding = self.embedding("sface", who, 0.05 if lips == "hidden" else 0.95, noise=0.4)
        self.tracks.append(
            Track(len(self.shots), span, np.array([span.start]), np.array([box]), (embedding,), *series)
        )

    def evidence(self, **more):
        self.turns.sort(key=lambda turn: turn.span)
        parts = self.shots, self.tracks, self.turns
        return Evidence(
            Recording(self.now), "neural", *map(tuple, parts), judged=tuple(self.mentions), **more
        )

    def figures(self):
        return associate(self.evidence()).figures

    def roles(self):
        """For each figure, its name and its (shot, role) pairs."""
        return [
            (
                figure.naming and figure.naming.name,
                sorted((each.shot, each.role) for each in figure.appearances),
            )
            for figure in self.figures()
        ]
