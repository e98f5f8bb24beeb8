"""The library's records as the plain fields that JSON and CSV carry."""

from typing import Any

from index.records.answers import Broadcast, Edit, Failure, Hit, Person, Quote, Reason, Video
from index.records.timecode import source_timecode

Fields = dict[str, Any]
# The field that holds a catalogue's other columns.
CATALOGUE = "catalogue"


def hit_fields(hit: Hit) -> Fields:
    return {
        "person": hit.person,
        "name": hit.name,
        "video": str(hit.video.path),
        "shot": hit.shot,
        "start": hit.span.start,
        "end": hit.span.end,
        "role": hit.role and str(hit.role),
        "score": hit.score,
        "box": list(hit.box) if hit.box else None,
        "evidence": [_reason_fields(reason) for reason in hit.evidence],
        "timecode": source_timecode(hit.video, hit.span.start),
        **broadcast_fields(hit.video.broadcast),
        "still": hit.still,
        "authority": hit.authority,
        **({"says": hit.says} if hit.says else {}),
        **({"quotes": list(map(quote_fields, hit.quotes))} if hit.quotes else {}),
    }


def quote_fields(quote: Quote) -> Fields:
    return {"start": quote.span.start, "end": quote.span.end, "text": quote.text}


def person_fields(person: Person) -> Fields:
    return {
        "person": person.id,
        "name": person.name,
        "videos": person.videos,
        "screen_seconds": person.screen_seconds,
        "speaking_seconds": person.speaking_seconds,
        "aliases": list(person.aliases),
        "description": person.description,
        "authority": person.authority,
    }


def video_fields(video: Video) -> Fields:
    return {
        "video": str(video.path),
        "status": "indexed",
        "kit": video.kit,
        "seconds": round(video.seconds, 3),
        **broadcast_fields(video.broadcast),
        "lost": [[round(span.start, 3), round(span.end, 3)] for span in video.lost],
        "error": None,
        "outdated": list(video.outdated),
        "repeats": list(map(broadcast_fields, video.repeats)),
    }


def failure_fields(failure: Failure) -> Fields:
    unknown: Fields = {"kit": None, "seconds": None, **broadcast_fields(Broadcast()), "lost": []}
    return {
        "video": str(failure.path),
        "status": "failed",
        **unknown,
        "error": failure.reason,
        "outdated": [],
        "repeats": [],
    }


def edit_fields(edit: Edit) -> Fields:
    made = edit.made.isoformat()
    return {
        "edit": edit.number,
        "kind": edit.kind,
        "made": made,
        "person": edit.person,
        "names": list(edit.names),
        "detail": edit.detail,
        "unplaced": list(map(str, edit.unplaced)),
    }


def broadcast_fields(broadcast: Broadcast) -> Fields:
    date = broadcast.date.isoformat() if broadcast.date else None
    fields = {"date": date, "channel": broadcast.channel, "programme": broadcast.programme}
    return fields | ({CATALOGUE: dict(broadcast.details)} if broadcast.details else {})


def _reason_fields(reason: Reason) -> Fields:
    fields = {"cue": reason.cue, "video": str(reason.video) if reason.video else None, "time": reason.time}
    return fields if reason.confidence is None else fields | {"confidence": reason.confidence}
