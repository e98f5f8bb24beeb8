"""All that is known about a video, as one JSON object. Face and voice vectors stay in the library."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from index.evidence import LIP_RATE, Floats, Mention, Track
from index.records import Hit, Person
from index.spans import Span
from retrieval.exports.owners import subtitle_owners, track_owners, turn_owners
from retrieval.fields import Fields, hit_fields, person_fields, video_fields

if TYPE_CHECKING:
    from retrieval.api import Analysis


def complete_text(analysis: Analysis, people: list[Person]) -> str:
    video, evidence = analysis.video, analysis.evidence
    faces, voices, sayers = track_owners(analysis), turn_owners(analysis), subtitle_owners(analysis)
    whole = video_fields(video) | {
        "sha256": video.content,
        "width": video.width,
        "height": video.height,
        "frame_rate": video.frame_rate,
        "timecode": video.timecode,
        "sound_lag": round(evidence.lag, 3),
        "lip_rate": LIP_RATE,
        "people": [person_fields(person) for person in people],
        "shots": [
            {"shot": n, **_times(shot.span), "view": shot.view} for n, shot in enumerate(evidence.shots)
        ],
        "hits": [hit_fields(hit) for hit in analysis.hits],
        "turns": [_owned(turn.span, voices.get(n)) for n, turn in enumerate(evidence.turns)],
        # A forgotten person's tracks are stored empty.
        "tracks": [
            _track(track, faces.get(n))
            for n, track in enumerate(evidence.tracks)
            if n in faces or track.samples
        ],
        "mentions": [_mention(mention) for mention in evidence.mentions],
        "subtitles": [
            _owned(line.span, sayers.get(n)) | {"text": line.text}
            for n, line in enumerate(evidence.subtitles)
            if line.text
        ],
    }
    return json.dumps(whole) + "\n"


def _times(span: Span) -> Fields:
    return {"start": round(span.start, 3), "end": round(span.end, 3)}


def _owned(span: Span, owner: Hit | None) -> Fields:
    return {"person": owner.person if owner else None, **_times(span)}


def _track(track: Track, owner: Hit | None) -> Fields:
    series = ("times", "boxes", "motion", "synchrony", "clarity")
    return _owned(track.span, owner) | {"shot": track.shot} | {s: _rounded(getattr(track, s)) for s in series}


def _mention(mention: Mention) -> Fields:
    return {
        "name": mention.name,
        "description": mention.description,
        "source": mention.source,
        **_times(mention.span),
        "confidence": round(mention.confidence, 3),
        "box": [round(side, 3) for side in mention.box] if mention.box else None,
    }


def _rounded(values: Floats) -> object:
    return values.astype(float).round(3).tolist()
