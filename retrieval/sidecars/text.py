"""The one place where a user's file becomes text."""

import io
import logging
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from index.errors import RetrieveError

_log = logging.getLogger(__name__)

# A day of subtitles takes 3 MB, and an RTTM for a thousand hours 50 MB.
MAX_TEXT_BYTES = 100_000_000
UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"
CODE_PAGES = *(f"cp{page}" for page in (932, 949, *range(1250, 1258))), "gb18030", "big5"
# A sentence puts its own code page 0.09 or more ahead. In a few names, a wrong one leads by up to 0.02.
CLEAR_LEAD = 0.025
# On the words that are not ASCII alone, another code page raises a doubt from this lead.
DOUBTING_LEAD = 0.005
MOST_FAULTS_LISTED = 5
# Colour codes for terminals, control characters and marks of writing direction.
CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u200e\u200f\ufeff]")

# Is told where in a file a faulty entry is, such as "line 7", and what is wrong with it.
Skip = Callable[[str, str], None]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise RetrieveError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise RetrieveError(f"{path}: over the limit of {MAX_TEXT_BYTES // 10**6} MB for text. Split it.")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with "\\n" for every kind of line end and with accents composed.

    `encoding` is its code page, if it is not Unicode.
    """
    data, choices = read_bytes(path), (*UNICODE, *([encoding] if encoding else CODE_PAGES))
    fits = _fits(data, choices)
    likely = [each for each in fits if fits[each] > max(fits.values()) - CLEAR_LEAD]
    if likely and likely[0] in CODE_PAGES and not encoding:
        # English prose says nothing of the code page of the Czech names in it.
        own = _fits(b" ".join(word for word in data.split() if not word.isascii()), CODE_PAGES)
        likely += [each for each in own if own[each] > own.get(likely[0], 0.0) + DOUBTING_LEAD]
    texts = {io.TextIOWrapper(io.BytesIO(data), each, "replace").read() for each in likely}
    if not texts:
        raise RetrieveError(f"{path}: holds binary data or control characters. Save it as UTF-8 text.")
    if len(texts) > 1:
        raise RetrieveError(
            f"{path}: it is not UTF-8, and its words do not show which encoding it has. "
            "Save it as UTF-8, or give --encoding, such as cp1252 (Western) or cp1250 (Central European)."
        )
    return unicodedata.normalize("NFC", texts.pop())


def _fits(data: bytes, choices: Sequence[str]) -> dict[str, float]:
    """Likeliest first."""
    import chardet

    fits = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=MAX_TEXT_BYTES, include_encodings=choices, compat_names=False
    )
    return {fit["encoding"]: fit["confidence"] for fit in fits if fit["encoding"]}


def check_encoding(encoding: str) -> None:
    import chardet

    try:
        chardet.detect(b"", include_encodings=[*UNICODE, encoding])
    except ValueError:
        raise RetrieveError(f"{encoding!r} is not a known encoding. Give one such as cp1252.") from None


def line_error(source: Path | str, line: int, problem: str) -> RetrieveError:
    return RetrieveError(f"{source}, line {line}: {problem}")


@contextmanager
def skipping(path: Path) -> Iterator[Skip]:
    """Tells the user which entries of a file were left out."""
    faults = []
    yield lambda place, problem: faults.append(f"{path}, {place}: skipped: {problem}")
    for fault in faults[:MOST_FAULTS_LISTED]:
        _log.warning("%s", fault)
    if more := len(faults[MOST_FAULTS_LISTED:]):
        _log.warning("%s: skipped %d more faulty entries.", path, more)


@contextmanager
def optional() -> Iterator[None]:
    """A sidecar that cannot be read never keeps its video out."""
    try:
        yield
    except RetrieveError as error:
        _log.warning("%s The video is indexed without this file.", error)


def quoted(text: str, longest: int = 60) -> str:
    """A user's text, made short and safe enough to stand in a message."""
    return repr(text if len(text) <= longest else text[:longest] + "…")
