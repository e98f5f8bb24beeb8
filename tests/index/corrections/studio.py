"""Evidence of an interview, for tests that go through the real association."""

from index.records.box import Box
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue, SubtitleTrack
from index.records.text import TextLine
from tests.retrieval.association.scenes import Scene

NAME = "Zelda Quarrington"
WORDS = (
    "We open Zelda Quarrington's shop.",
    "I adore marmalade.",
    "Thank you, Dr Quarrington.",
    "Now the weather.",
)
LENGTHS = 4.0, 5.2, 3.6, 4.4, 6.0, 3.2, 4.8, 5.6, 2.8, 4.0


def track(*texts, late=0.0, **more):
    starts = [late + sum(LENGTHS[:n]) for n in range(len(texts))]
    cues = (
        SubtitleCue(Span(t + 0.1, t + 3), (CueLine(text),)) for t, text in zip(starts, texts, strict=True)
    )
    return SubtitleTrack(tuple(cues), **more)


def interview(*tracks, leader=0.0, guest="zelda", lengths=LENGTHS, seed=0):
    """Ann speaks in every shot but the second, which is the guest's."""
    scene = Scene(seed).shot(seconds=leader) if leader else Scene(seed)
    for n, seconds in enumerate(lengths):
        who = guest if n == 1 else "ann"
        caption = {0: "Ann Harper", 1: NAME if guest == "zelda" else "Bo Yu"}.get(n)
        scene.shot(who, seconds, caption, **{who: "speaks"})
    return scene.evidence(subtitles=tracks)


def bulletin(*tracks, text=(), **shot):
    lines = (TextLine(line, Box(0.1, 0.1 + n / 5, 0.8, 0.06), Span(0, 4)) for n, line in enumerate(text))
    scene = Scene().shot(**shot).shot("cy", 9.0, cy="speaks")
    return scene.evidence(subtitles=tracks, text=tuple(lines))
