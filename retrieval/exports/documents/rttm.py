"""Who speaks when, in NIST's RTTM format."""

from index.records.analysis import Analysis
from retrieval.exports.documents.owners import speaker_names, speech
from retrieval.exports.lines import one_line


def rttm_text(analysis: Analysis) -> str:
    video, names = _field(analysis.video.path.stem), speaker_names(analysis.hits)
    return "".join(
        f"SPEAKER {video} 1 {span.start:.3f} {span.seconds:.3f} "
        f"<NA> <NA> {_field(names[hit.person])} <NA> <NA>\n"
        for span, hit in speech(analysis)
    )


def _field(text: str) -> str:
    return one_line(text).replace(" ", "_") or "_"
