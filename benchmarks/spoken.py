"""Measure who is named from what is said, on made-up news scripts.

    python -m benchmarks.spoken SCRIPTS [--voiced FOLDER] [--kit classic] [-v]

With --voiced, Piper reads each script into FOLDER and it is indexed like any recording. Without, the words
and the voices are given, which tests the phrases alone. Each speaker is one of:

    named      over half of their speech carries their name
    suggested  not named, but a name that sounds like theirs is suggested
    misspelt   it carries a name that sounds like theirs, but is not
    misnamed   it carries another name
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.cached import add_options, evidence_of
from index.records.evidence import Embedding, Evidence, Recording, Shot, Turn
from index.records.names import name_key
from index.records.sounds import sounds_like
from index.records.spans import Span, intersect, total
from index.records.subtitles import CueLine, SubtitleCue, SubtitleTrack
from retrieval.association import associate
from retrieval.options import Options

VOICES, WORDS_A_SECOND = "ABC", 2.7


@dataclass(frozen=True)
class Programme:
    names: dict[str, str]
    lines: list[tuple[str, str]]


def read_scripts(path: Path) -> list[Programme]:
    blocks = [block.splitlines() for block in path.read_text().split("\n\n") if not block.startswith("#")]
    return [
        Programme(
            {line[0]: line[4:] for line in block if line[1:4] == " = "},
            [(line[0], line[3:]) for line in block if line[1] == ":"],
        )
        for block in blocks
    ]


def as_written(script: Programme) -> tuple[Evidence, list[Span]]:
    ends = np.cumsum([len(words.split()) / WORDS_A_SECOND for _, words in script.lines]).tolist()
    spans = [Span(start, end) for start, end in zip([0.0, *ends], ends, strict=False)]
    turns, cues = [], []
    for span, (voice, words) in zip(spans, script.lines, strict=True):
        vector = np.eye(len(VOICES), dtype=np.float32)[VOICES.index(voice)]
        turns.append(Turn(span, (Embedding("campplus", vector, 1.0),), f"speaker_{VOICES.index(voice)}"))
        cues.append(SubtitleCue(span, (CueLine(words),)))
    shots, subtitles = (Shot(Span(0.0, ends[-1]), 0),), (SubtitleTrack((*cues,)),)
    return Evidence(Recording(ends[-1]), "neural", shots, turns=(*turns,), subtitles=subtitles), spans


def as_voiced(
    script: Programme, number: int, sound: Path, options: Options, cache: Path | None
) -> tuple[Evidence, list[Span]]:
    from benchmarks.spoken_voices import write_speech

    times = sound.with_suffix(".txt")
    if not times.exists():
        sound.parent.mkdir(parents=True, exist_ok=True)
        # Each voice takes its turn at presenting.
        lines = [((VOICES.index(voice) + number) % len(VOICES), words) for voice, words in script.lines]
        np.savetxt(times, [(span.start, span.end) for span in write_speech(sound, lines)])
    return evidence_of(sound, options, cache), [Span(*row) for row in np.loadtxt(times).tolist()]


def judge(script: Programme, evidence: Evidence, spans: list[Span]) -> list[tuple[str, str, str]]:
    """For each speaker: the verdict, their name if it can be known, and the names that they were given."""
    figures, verdicts = associate(evidence).figures, []
    for voice in sorted({voice for voice, _ in script.lines}):
        own = [span for span, line in zip(spans, script.lines, strict=True) if line[0] == voice]
        heard = [
            (total(intersect(own, (evidence.turns[n].span for n in each.turns))), each) for each in figures
        ]
        seconds, figure = max(heard, key=lambda pair: pair[0])
        truth, given = script.names.get(voice, ""), figure.naming.name if figure.naming else ""
        if given and name_key(given) != name_key(truth):
            verdict = "misspelt" if sounds_like(given, truth) else "misnamed"
        elif given and seconds > total(own) / 2:
            verdict = "named"
        else:
            verdict = (
                "suggested"
                if any(sounds_like(each.name, truth) for each in figure.suggestions)
                else "unnamed"
            )
        names = (
            f"{n.name} {n.confidence:.2f} {n.spelling:.2f}" for n in (figure.naming, *figure.suggestions) if n
        )
        verdicts.append((verdict, truth, ", ".join(names)))
    return verdicts


def main() -> None:
    parser = add_options(argparse.ArgumentParser(usage=__doc__))
    parser.add_argument("scripts", type=Path)
    parser.add_argument("--voiced", type=Path)
    parser.add_argument("--verbose", "-v", action="store_true")
    args = parser.parse_args()
    options = Options(args.kit, transcribe=True, threads=1)

    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for number, script in enumerate(read_scripts(args.scripts)):
        if args.voiced:
            heard = as_voiced(
                script, number, args.voiced / f"{args.scripts.stem}_{number}.wav", options, args.cache
            )
        else:
            heard = as_written(script)
        for verdict, truth, names in judge(script, *heard):
            counts[bool(truth)][verdict] += 1
            if args.verbose and verdict != ("named" if truth else "unnamed"):
                print(f"script {number}: {truth or 'nobody'} is {verdict}: {names}")
    for knowable, title in ((True, "whose name is said"), (False, "whose name is not said")):
        print(f"{counts[knowable].total()} speakers {title}:", dict(counts[knowable].most_common()))


if __name__ == "__main__":
    main()
