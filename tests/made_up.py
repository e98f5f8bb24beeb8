"""Made-up people and videos. A "video" file holds JSON that says what its analysis finds."""

import json
import os
import sys
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from index.errors import RetrieveError
from index.records.answers import Role
from index.records.box import Box
from index.records.evidence import MOST_LAG, Embedding, Evidence, Recording, Shot, Track, Turn
from index.records.mentions import Mention
from index.records.programme import Appearance, Figure, Lags, Naming, Programme, Subtitle
from index.records.spans import Span
from index.records.stages import STAGES
from index.records.subtitles import CueLine, SubtitleCue, SubtitleTrack
from index.records.text import TextLine
from retrieval import Options

SHOT_SECONDS = 10.0
SIZES = {"sface": 128, "campplus": 192}
CLASSIC = Options(kit="classic")
ROOT = Path(__file__).parent.parent
# The `retrieve` command, for made-up videos. Run it in ROOT.
COMMAND = [
    sys.executable,
    "-c",
    "from retrieval import batch, cli; import retrieval.batch.indexing, tests.made_up;"
    "batch.indexing.examine = tests.made_up.examine; cli.main()",
]


def direction(seed, size):
    vector = np.random.default_rng(zlib.crc32(seed.encode())).normal(size=size)
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def embedding(expert, human, take="", likeness=0.9, reliability=0.95):
    """Two takes of one human have about this similarity. "a+b" is halfway between two humans."""
    core = sum(direction(f"{expert} {one}", SIZES[expert]) for one in human.split("+"))
    noise = direction(f"{expert} {human} {take}", SIZES[expert])
    vector = likeness**0.5 * core / np.linalg.norm(core) + (1 - likeness) ** 0.5 * noise
    return Embedding(expert, (vector / np.linalg.norm(vector)).astype(np.float32), reliability)


def part(human, name=None, shots=None, role="speaking", **more):
    """One human's part in a video. `face`, `voice`, `likeness`, `reliability`, `says` are optional."""
    return {"human": human, "name": name, "shots": shots, "role": role, **more}


def analysis(take, parts, kit="neural", shift=0.0, **recording):
    """By default each part has one shot to itself. `shift` moves times and boxes, as another kit would."""
    tracks, turns, mentions, subtitles, figures = [], [], [], [], []
    count = 1 + max((max(p["shots"] or [n]) for n, p in enumerate(parts)), default=0)
    shots = [Span(n * SHOT_SECONDS, (n + 1) * SHOT_SECONDS) for n in range(count)]
    for n, p in enumerate(parts):
        role, quality = Role(p["role"]), (p.get("likeness", 0.9), p.get("reliability", 0.95))
        face = (
            () if role is Role.OFFSCREEN else (embedding("sface", p.get("face", p["human"]), take, *quality),)
        )
        voice = (
            ()
            if role is Role.SILENT
            else (embedding("campplus", p.get("voice", p["human"]), take, *quality),)
        )
        if kit == "classic":
            face, voice = ([replace(s, expert=f"classic {s.expert}") for s in side] for side in (face, voice))
        box = Box(0.15 * (n % 6) + shift / 10, 0.2, 0.12, 0.3) if face else None
        portrait = f"portrait of {p['human']}".encode() if face else b""
        spans = {shot: Span(shots[shot].start + shift, shots[shot].end) for shot in p["shots"] or [n]}
        first = next(iter(spans.values()))
        starts = len(tracks), len(turns), len(subtitles)
        for shot, span in spans.items():
            if face:
                times, lips = np.array([span.start], np.float32), np.ones(250, np.float32)
                agreement = np.full((250, 2 * MOST_LAG + 1), 20, np.int8)
                boxes = np.array([box], np.float32)
                tracks.append(Track(shot, span, times, boxes, tuple(face), lips, agreement, lips, portrait))
            if voice:
                turns.append(Turn(span, tuple(voice)))
        mentions += [
            Mention(name, "caption", first, 0.9, box=box) for name in (p["name"], p.get("maybe")) if name
        ]
        for k, text in enumerate(p.get("says", ())):
            span = Span(first.start + 4 * k, first.start + 4 * k + 3.5)
            subtitles.append(Subtitle(span, text, ((0, len(subtitles), 0),)))
        figures.append(
            Figure(
                tuple(
                    Appearance(s, span, role, p.get("score", 0.9), box, ("lips",))
                    for s, span in spans.items()
                ),
                tuple(range(starts[0], len(tracks))),
                tuple(range(starts[1], len(turns))),
                (*face, *voice),
                Naming(p["name"], p.get("title"), "caption", first.start, 0.9) if p["name"] else None,
                (Naming(p["maybe"], None, "caption", first.start, 0.3),) if "maybe" in p else (),
                portrait,
                tuple(range(starts[2], len(subtitles))),
            )
        )
    pictured = [
        [p["human"] for n, p in enumerate(parts) if shot in (p["shots"] or [n])] for shot in range(count)
    ]
    evidence = Evidence(
        Recording(shots[-1].end, 640, 360, (25, 1), **recording),
        kit,
        tuple(Shot(span, 0, f"picture of {' '.join(pictured[n])}".encode()) for n, span in enumerate(shots)),
        tuple(tracks),
        tuple(turns),
        tuple(TextLine(m.name, m.box, m.span) for m in mentions if m.box),
        (SubtitleTrack(tuple(SubtitleCue(s.span, (CueLine(s.text),)) for s in subtitles)),),
    )
    return evidence, Programme(tuple(figures), tuple(mentions), tuple(subtitles), Lags(0, (0,) * len(tracks)))


def write_video(path, *parts, **behaviour):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"take": ascii(path.name), "parts": parts, **behaviour}))
    return path


def examine(path, options, progress):
    """Stands in for the real analysis in a worker process, and logs each call."""
    if log := os.environ.get("MADE_UP_LOG"):
        with Path(log).open("a") as file:
            print(json.dumps([path.name, os.getpid(), os.getppid(), options.threads]), file=file)
    try:
        video = json.loads(path.read_bytes())
    except ValueError:
        raise RetrieveError(f"{path}: not a video.") from None
    if video.get("crashes"):
        os._exit(139)
    if video.get("raises"):
        raise ZeroDivisionError("a bug")
    for step in range(video.get("steps", 1)):
        time.sleep(video.get("pause", 0))
        progress(step / video.get("steps", 1))
    parts = video["parts"] if options.captions else [{**p, "name": None} for p in video["parts"]]
    lost = tuple(Span(*span) for span in video.get("lost", ()))
    # Whatever the kit, the vectors are of the kind that links people.
    evidence, programme = analysis(video["take"], parts, lost=lost, tags=video.get("tags", {}))
    stages = STAGES | json.loads(os.environ.get("MADE_UP_STAGES", "{}"))
    return replace(evidence, kit=options.kit, stages=stages), programme
