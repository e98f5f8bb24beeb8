"""Evidence from the test footage, with who each track and turn truly is.

CORPUS holds `drama/` with its labels.tsv, `staged/` with its truth/, `meetings/` with all.rttm, and a folder
for each person in `talking/`, `faces/` and `voices/`. The drama's faces are model-labelled, in `labels/`.
"""

import csv
import json
import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from index.records.evidence import Evidence, Track
from index.records.spans import Span
from index.storage.serialisation import as_stored
from retrieval.analysis.pipeline import analyse
from retrieval.options import Options
from retrieval.sidecars.speakers.rttm import read_rttm

LABELS = Path(__file__).with_name("labels")
# Someone who is known to be none of those who are labelled, but may be any other extra.
EXTRA = "extra"
# A label is for the track whose middle is this near to it, as a share of the picture.
NEAR = 0.08


@dataclass(frozen=True, eq=False)
class Labelled:
    name: str
    kind: str
    evidence: Evidence
    # None where it is not known.
    tracks: list[str | None]
    turns: list[str | None]
    # Whether the face of whoever speaks at this time is in view, or None if that is not known.
    in_view: Callable[[float], bool | None]
    # Who speaks, where it is one person throughout.
    speaker: str | None = None

    @property
    def episode(self) -> str:
        return self.name.split("_")[0] if self.kind == "drama" else self.name


class Corpus:
    def __init__(self, folder: Path, work: Path, kit: str = "neural") -> None:
        self.folder, self._work, self._kit = folder, work / kit, kit

    def evidence(self, video: Path) -> Evidence:
        kept = self._work / video.parent.name / f"{video.stem}.pickle"
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            options = Options(self._kit, captions=False, threads=1, transcribe=False)
            kept.write_bytes(pickle.dumps(as_stored(analyse(video, options))))
        return pickle.loads(kept.read_bytes())

    def drama(self) -> Iterator[Labelled]:
        faces = _rows(LABELS / "drama_faces.tsv")
        views = {row["file"]: row["in_view"] for row in _rows(LABELS / "drama_in_view.tsv")}
        for row in _rows(self.folder / "drama/labels.tsv"):
            evidence = self.evidence(self.folder / "drama" / row["file"])
            own = [face for face in faces if face["file"] == row["file"]]
            # Five frames of each clip were looked at, evenly spread.
            fifths, seconds = views.get(row["file"], "?????"), evidence.recording.seconds
            yield Labelled(
                row["file"],
                "drama",
                evidence,
                [_face_in_drama(track, own) for track in evidence.tracks],
                [row["speaker"] or None] * len(evidence.turns),
                lambda time, fifths=fifths, seconds=seconds: {"1": True, "0": False}.get(
                    fifths[min(4, int(5 * time / seconds))]
                ),
                row["speaker"] or None,
            )

    def staged(self, folder: Path) -> Iterator[Labelled]:
        """A voice that the truth gives to nobody is the narrator's."""
        for file in sorted(folder.glob("truth/*.json")):
            truth = [(Span(s["start"], s["end"]), s) for s in json.loads(file.read_bytes())]
            evidence = self.evidence(folder / f"{file.stem}.mp4")
            heard = [(span, each["name"]) for span, each in truth if each["role"] != "silent"]
            seen = [span for span, each in truth if each["role"] == "speaking"]
            yield Labelled(
                file.stem,
                "staged",
                evidence,
                [_face_in_staged(track, truth) for track in evidence.tracks],
                [_most_of(turn.span, heard, "narrator") for turn in evidence.turns],
                lambda time, seen=seen: any(span.start <= time < span.end for span in seen),
            )

    def meetings(self) -> Iterator[Labelled]:
        truth = read_rttm(self.folder / "meetings/all.rttm")
        for name in sorted({each.video for each in truth}):
            evidence = self.evidence(self.folder / "meetings" / f"{name}.opus")
            heard = [(each.span, each.label) for each in truth if each.video == name]
            turns = [_most_of(turn.span, heard, None) for turn in evidence.turns]
            yield Labelled(name, "meeting", evidence, [], turns, lambda _: None)


def starts_of(clips: Sequence[Labelled]) -> list[float]:
    """Where each clip starts when they are joined, on a whole lip step, and where the last ends."""
    return np.cumsum([0, *(np.ceil(clip.evidence.recording.seconds * 5) / 5 for clip in clips)]).tolist()


def joined(name: str, clips: Sequence[Labelled]) -> Labelled:
    """The clips end to end, as one programme."""
    starts = starts_of(clips)
    shots, tracks, turns = [], [], []
    for number, (start, clip) in enumerate(zip(starts, clips, strict=False)):

        def later(item, start=start, **more):
            return replace(item, span=Span(item.span.start + start, item.span.end + start), **more)

        tracks += [later(t, times=t.times + start, shot=t.shot + len(shots)) for t in clip.evidence.tracks]
        shots += [later(shot, view=1000 * number + shot.view) for shot in clip.evidence.shots]
        turns += [later(turn) for turn in clip.evidence.turns]
    first = clips[0].evidence
    evidence = Evidence(
        replace(first.recording, seconds=starts[-1]), first.kit, (*shots,), (*tracks,), (*turns,)
    )

    def in_view(time: float) -> bool | None:
        clip = int(np.searchsorted(starts[:-1], time, "right")) - 1
        return clips[clip].in_view(time - starts[clip])

    faces, voices = ([who for clip in clips for who in getattr(clip, kind)] for kind in ("tracks", "turns"))
    return Labelled(name, "joined", evidence, faces, voices, in_view)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def _face_in_drama(track: Track, faces: list[dict[str, str]]) -> str | None:
    def distance(face: dict[str, str]) -> float:
        span = Span(float(face["start"]), float(face["end"]))
        x, y = track.box_at(span.middle).centre
        shared = span.overlap(track.span) > min(span.seconds, track.span.seconds) / 2
        return float(np.hypot(x - float(face["x"]), y - float(face["y"]))) if shared else np.inf

    nearest = min(faces, key=distance, default=None)
    return nearest["who"] if nearest and distance(nearest) < NEAR else None


def _face_in_staged(track: Track, truth: list[tuple[Span, dict]]) -> str | None:
    x = track.box_at(track.span.middle).centre[0]
    there = [(span, s["name"]) for span, s in truth if s["box"] and 0 < x - s["box"][0] < s["box"][2]]
    return _most_of(track.span, there, None)


def _most_of(span: Span, labelled: list[tuple[Span, str]], nobody: str | None) -> str | None:
    seconds: Counter[str] = Counter()
    for other, who in labelled:
        seconds[who] += other.overlap(span)
    if seconds.total() < 0.2 * span.seconds:
        return nobody
    (who, most), *rest = seconds.most_common(2)
    return who if most > 0.7 * span.seconds and not (rest and rest[0][1] > 0.8 * most) else None
