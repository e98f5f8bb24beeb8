"""One entry of a speaker file."""

from dataclasses import dataclass

from index.records.spans import Span


@dataclass(frozen=True)
class Speech:
    span: Span
    label: str
    # The video that it is in, if the file says so.
    video: str = ""
