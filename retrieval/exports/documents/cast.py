"""Everyone in a video, as CSV."""

from collections import defaultdict

from index.records.analysis import Analysis
from index.records.answers import Person
from index.records.timecode import clock
from retrieval.exports.documents.owners import stretches
from retrieval.exports.fields import broadcast_fields, person_fields
from retrieval.exports.tables import csv_bytes


def cast_bytes(analysis: Analysis, people: list[Person]) -> bytes:
    video, spans = analysis.video, defaultdict(list)
    for span, hit in stretches(analysis.hits):
        spans[hit.person].append(span)
    return csv_bytes(
        [
            {field: value for field, value in person_fields(person).items() if field != "videos"}
            | {"start": own[0].start, "end": own[-1].end}
            | {"times": [f"{clock(span.start)} to {clock(span.end)}" for span in own]}
            | {"video": str(video.path), **broadcast_fields(video.broadcast)}
            for person in people
            if (own := spans[person.id])
        ]
    )
