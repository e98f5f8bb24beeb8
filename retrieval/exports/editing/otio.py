"""Clips as an OpenTimelineIO timeline, with a track of picture and a track of sound."""

from collections.abc import Sequence
from typing import Any

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from index.records.timecode import start_frame
from retrieval.exports.editing.clips import Clip
from retrieval.exports.editing.cuts import Cut, cuts_of, part_label
from retrieval.exports.fields import broadcast_fields, quote_fields
from retrieval.exports.lines import one_line, printable
from retrieval.media.rates import usual_rate


def otio_text(clips: Sequence[Clip], title: str) -> str:
    rate = usual_rate(clip.video for clip in clips)
    # Editors start a sequence at 01:00:00:00.
    start = RationalTime(3600 * round(rate), float(rate))
    timeline = schema.Timeline(one_line(title), global_start_time=start)
    picture = schema.Track("V1", kind=schema.TrackKind.Video)
    sound = schema.Track("A1", kind=schema.TrackKind.Audio)
    timeline.tracks.extend([picture, sound])
    for cut in cuts_of(clips):
        sound.append(_clip(cut))
        picture.append(_clip(cut) if cut.source.width else schema.Gap(duration=sound[-1].duration()))
    return str(core.serialize_json_to_string(timeline))


def _clip(cut: Cut) -> Any:
    hit, rate, first = cut.clip.hits[0], float(cut.rate), start_frame(cut.source)
    length = max(cut.end, round(cut.source.seconds * rate))
    whole = TimeRange(RationalTime(first, rate), RationalTime(length, rate))
    part = TimeRange(RationalTime(first + cut.start, rate), RationalTime(cut.frames, rate))
    about = {
        "person": hit.person,
        "name": hit.name,
        "role": hit.role and str(hit.role),
        "score": hit.score,
        "shot": hit.shot,
        "authority": hit.authority,
        "quotes": list(map(quote_fields, sorted({quote for each in cut.clip.hits for quote in each.quotes}))),
        **broadcast_fields(hit.video.broadcast),
    }
    media = schema.ExternalReference(hit.video.path.as_uri(), whole)
    # Editors find the file by the clip's name, so the people go in markers.
    clip = schema.Clip(printable(hit.video.path.name), media, part, {"retrieve": about})
    for each in cut.parts:
        frame = min(max(cut.start, round(each.span.start * rate)), cut.end - 1)
        marker = schema.Marker(part_label(each), TimeRange(RationalTime(first + frame, rate)))
        marker.comment = each.authority or ""
        clip.markers.append(marker)
    return clip
