"""Speaker files in NIST's RTTM format."""

import re
from pathlib import Path

from index.records.spans import Span
from retrieval.sidecars.speakers.speech import Speech
from retrieval.sidecars.subtitles.cues import tidy
from retrieval.sidecars.text import Skip, line_error, quoted, read_text

_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?"
# Files edited by hand have spaces in the video's name and the speaker's, so the numbers anchor the fields.
_SPEAKER = re.compile(
    rf"SPEAKER (?P<video>.+?) \S+ (?P<start>{_NUMBER}) (?P<seconds>{_NUMBER}) [^\d\s]\S* \S+ (?!<NA>)"
    rf"(?P<label>.+?)(?: (?:<NA>|{_NUMBER}) (?:<NA>|{_NUMBER})| <NA>| \d\.\d+)?",
    re.IGNORECASE,
)
_SKIPPED = re.compile(
    r"$|;|#|(SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A/P) "
)
# Far above any real line; it bounds the pattern's search.
MAX_LINE_LENGTH = 1000


def read_rttm(path: Path, encoding: str | None = None, skip: Skip | None = None) -> list[Speech]:
    """Without `skip`, a faulty line is an error."""
    found = []
    for number, written in enumerate(read_text(path, encoding).split("\n"), 1):
        line = tidy(written)
        if _SKIPPED.match(line):
            continue
        if len(line) > MAX_LINE_LENGTH or not (fields := _SPEAKER.fullmatch(line)):
            expected = "SPEAKER video 1 start seconds <NA> <NA> name <NA> <NA>"
            problem = f"expected '{expected}', found {quoted(line)}."
            if not skip:
                raise line_error(path, number, problem)
            skip(f"line {number}", problem)
            continue
        start, seconds = (float(fields[field].replace(",", ".")) for field in ("start", "seconds"))
        found.append(Speech(Span(start, round(start + seconds, 6)), fields["label"], fields["video"]))
    return found
