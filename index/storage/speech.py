"""Index who said which words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from index.storage.database import Database
from index.storage.lines import Line, Medium, save_lines

if TYPE_CHECKING:
    from index.records.programme import Programme

# A phrase does not run across a longer silence than this.
LONGEST_PAUSE_SECONDS = 5.0


def save_speech(db: Database, video: int, programme: Programme) -> None:
    speakers = {line: n for n, figure in enumerate(programme.figures) for line in figure.subtitles}
    passages: list[list[Line]] = []
    last = None
    # Subtitles that translate the speech have the recognised words beside them.
    for n, subtitle in sorted(
        enumerate(programme.subtitles), key=lambda pair: (pair[1].source, pair[1].span)
    ):
        if (
            not last
            or last.source != subtitle.source
            or subtitle.span.start - last.span.end >= LONGEST_PAUSE_SECONDS
        ):
            passages.append([])
        last = subtitle
        passages[-1].append(Line(subtitle.span, subtitle.text, speakers.get(n)))
    save_lines(db, Medium.SPOKEN, video, passages)
