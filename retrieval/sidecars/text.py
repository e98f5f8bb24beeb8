"""The one place where a user's file becomes text."""

import io
import unicodedata
from pathlib import Path

import chardet

from index.errors import RetrieveError

# A day of subtitles takes 3 MB, and an RTTM for a thousand hours 50 MB.
MAX_TEXT_BYTES = 100_000_000
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{page}" for page in (932, 949, *range(1250, 1258))),
    *("gb18030", "big5"),
)
# A few names, or text in capitals, fit every code page about as well. This lets Windows-1252 win then.
HEAD_START = 0.025


def read_text(path: Path) -> str:
    """The file's text, with "\\n" for every kind of line end and with accents composed."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise RetrieveError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise RetrieveError(f"{path}: over the limit of {MAX_TEXT_BYTES // 10**6} MB for text. Split it.")
    fits = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=MAX_TEXT_BYTES, include_encodings=ENCODINGS
    )
    best = max(fits, key=lambda fit: fit["confidence"] + HEAD_START * (fit["encoding"] == "Windows-1252"))
    if (encoding := best["encoding"]) is None:
        raise RetrieveError(f"{path}: holds binary data or control characters. Save it as UTF-8 text.")
    return unicodedata.normalize("NFC", io.TextIOWrapper(io.BytesIO(data), encoding, "replace").read())


def line_error(path: Path, line: int, problem: str) -> RetrieveError:
    return RetrieveError(f"{path}, line {line}: {problem}")


def quoted(text: str, longest: int = 60) -> str:
    """A user's text, made short and safe enough to stand in a message."""
    return repr(text if len(text) <= longest else text[:longest] + "…")
