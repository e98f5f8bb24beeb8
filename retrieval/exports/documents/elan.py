"""An ELAN document with a tier for each person and role."""

from collections import defaultdict
from urllib.parse import unquote

from pympi import Elan

from index.records.analysis import Analysis
from index.records.answers import Role
from retrieval.exports.documents.owners import speaker_names
from retrieval.exports.lines import one_line, printable

# ELAN's own words for media of any format.
_VIDEO, _SOUND = "video/*", "audio/*"


def elan_text(analysis: Analysis) -> str:
    video, names = analysis.video, speaker_names(analysis.hits)
    document = Elan.Eaf(author="retrieve")
    document.remove_tier("default")
    document.header["TIME_UNITS"] = "milliseconds"
    kind = Elan.Eaf.MIMES["mp4"] if video.path.suffix.lower() == ".mp4" else _VIDEO if video.width else _SOUND
    # ELAN also looks beside the document, which lets the two be moved together.
    # It does not decode an address, so none is encoded.
    address = printable(unquote(video.path.as_uri()))
    document.add_linked_file(address, f"./{printable(video.path.name)}", kind)

    spans = defaultdict(list)
    for hit in analysis.hits:
        spans[hit.person, hit.role].append(hit.span)
    for person, name in names.items():
        for role in (role for role in Role if (person, role) in spans):
            document.add_tier(tier := f"{name} {role}", part=name)
            done = 0
            for span in sorted(spans[person, role]):
                # Annotations of one tier may not overlap, as those of a face on two screens would.
                start, end = max(done, round(span.start * 1000)), round(span.end * 1000)
                if end > start:
                    document.add_annotation(tier, start, done := end, str(role))
    # ELAN numbers new annotations from here.
    document.properties = [("lastUsedAnnotationId", document.maxaid)]
    ids = {names[hit.person]: hit.authority for hit in analysis.hits if hit.authority}
    for kind, facts in (("catalogue", video.broadcast.details), ("authority", ids)):
        document.properties += [(one_line(f"{kind}: {key}"), one_line(fact)) for key, fact in facts.items()]
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{Elan.to_string(document)}'
