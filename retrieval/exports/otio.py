"""Hits as an OpenTimelineIO timeline, with a track of picture and a track of sound."""

from collections.abc import Sequence
from typing import Any

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from index.records.answers import Hit
from index.records.timecode import start_frame
from retrieval.exports.cuts import Cut, cuts_of
from retrieval.exports.lines import hit_label, one_line, printable
from retrieval.media.rates import usual_rate


def otio_text(hits: Sequence[Hit], title: str) -> str:
    rate = usual_rate(hit.video for hit in hits)
    # Editors start a sequence at 01:00:00:00.
    start = RationalTime(3600 * round(rate), float(rate))
    timeline = schema.Timeline(one_line(title), global_start_time=start)
    picture = schema.Track("V1", kind=schema.TrackKind.Video)
    sound = schema.Track("A1", kind=schema.TrackKind.Audio)
    timeline.tracks.extend([picture, sound])
    for cut in cuts_of(hits):
        sound.append(_clip(cut))
        picture.append(_clip(cut) if cut.hit.video.width else schema.Gap(duration=sound[-1].duration()))
    return str(core.serialize_json_to_string(timeline))


def _clip(cut: Cut) -> Any:
    hit, rate, first = cut.hit, float(cut.rate), start_frame(cut.source)
    length = max(cut.end, round(cut.source.seconds * rate))
    whole = TimeRange(RationalTime(first, rate), RationalTime(length, rate))
    part = TimeRange(RationalTime(first + cut.start, rate), RationalTime(cut.frames, rate))
    about = {
        "person": hit.person,
        "name": hit.name,
        "role": str(hit.role),
        "score": hit.score,
        "shot": hit.shot,
    }
    media = schema.ExternalReference(hit.video.path.as_uri(), whole)
    # Editors find the file by the clip's name, so the person goes in a marker.
    clip = schema.Clip(printable(hit.video.path.name), media, part, {"retrieve": about})
    clip.markers.append(schema.Marker(f"{hit_label(hit)}, {hit.role}", TimeRange(part.start_time)))
    return clip
