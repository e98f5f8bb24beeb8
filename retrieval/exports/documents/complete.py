"""All that is known about a video, as one JSON object. Face and voice vectors stay in the library."""

import json

from index.records.analysis import Analysis
from index.records.answers import Hit, Person
from index.records.evidence import LIP_RATE, Floats, Track
from index.records.mentions import Mention
from index.records.spans import Span
from retrieval.exports.documents.owners import subtitle_owners, track_owners, turn_owners
from retrieval.exports.fields import Fields, hit_fields, person_fields, video_fields


def complete_text(analysis: Analysis, people: list[Person]) -> str:
    video, evidence, programme = analysis.video, analysis.evidence, analysis.programme
    faces, voices, sayers = track_owners(analysis), turn_owners(analysis), subtitle_owners(analysis)
    whole = video_fields(video) | {
        "sha256": video.content,
        "width": video.width,
        "height": video.height,
        "frame_rate": video.frame_rate,
        "timecode": video.timecode,
        "sound_lag": round(programme.lags.file / LIP_RATE, 3),
        "lip_rate": LIP_RATE,
        "people": [person_fields(person) for person in people],
        "shots": [
            {"shot": n, **_times(shot.span), "view": shot.view} for n, shot in enumerate(evidence.shots)
        ],
        "hits": [hit_fields(hit) for hit in analysis.hits],
        "turns": [_owned(turn.span, voices.get(n)) for n, turn in enumerate(evidence.turns)],
        "tracks": [
            _track(track, programme.lags.tracks[n], faces.get(n)) for n, track in enumerate(evidence.tracks)
        ],
        "mentions": [_mention(mention) for mention in programme.mentions],
        "subtitles": [
            _owned(line.span, sayers.get(n)) | {"text": line.text, "source": line.source}
            for n, line in enumerate(programme.subtitles)
            if line.text
        ],
    }
    return json.dumps(whole) + "\n"


def _times(span: Span) -> Fields:
    return {"start": round(span.start, 3), "end": round(span.end, 3)}


def _owned(span: Span, owner: Hit | None) -> Fields:
    return {"person": owner.person if owner else None, **_times(span)}


def _track(track: Track, lag: int, owner: Hit | None) -> Fields:
    series = {
        "times": track.times,
        "boxes": track.boxes,
        "motion": track.motion,
        "synchrony": track.synchrony(lag),
        "clarity": track.clarity,
    }
    return _owned(track.span, owner) | {"shot": track.shot} | {key: _rounded(s) for key, s in series.items()}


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
