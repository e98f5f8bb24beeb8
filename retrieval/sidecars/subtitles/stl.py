"""EBU STL, the teletext subtitle file of European broadcasters, read with ttconv."""

import logging
from collections.abc import Iterator
from typing import Any

from ttconv import model
from ttconv.stl.datafile import DataFile

from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.sidecars.subtitles.cues import tidy
from retrieval.sidecars.text import Skip

HEADER_BYTES, BLOCK_BYTES = 1024, 128
# Where a block has its times, and the flag that makes it a translator's comment.
_IN, _OUT, _COMMENT = slice(5, 9), slice(9, 13), 15
# Its warnings name neither the file nor the subtitle.
logging.getLogger("ttconv").addHandler(logging.NullHandler())


def read_stl(data: bytes, skip: Skip) -> list[SubtitleCue]:
    file = DataFile(data[:HEADER_BYTES].ljust(HEADER_BYTES))
    for start in range(HEADER_BYTES, len(data), BLOCK_BYTES):
        block = data[start : start + BLOCK_BYTES]
        place = f"subtitle {int.from_bytes(block[1:3], 'little')}"
        if len(block) < BLOCK_BYTES:
            skip(place, "the file ends in the middle of it.")
        elif block[_OUT] < block[_IN]:
            skip(place, "the end comes before the start.")
        elif not block[_COMMENT]:
            # It would drop any subtitle that lies before the end of the one above.
            file.last_end_time = None
            try:
                file.process_tti_block(block)
            # Its errors for a damaged block have no narrower base.
            except Exception:
                skip(place, "it is damaged.")
    return list(_cues(file.get_document().get_body()))


def _cues(element: Any) -> Iterator[SubtitleCue]:
    if element.get_begin() is None:
        for child in element:
            yield from _cues(child)
        return
    parts = (
        part.get_text() if isinstance(part, model.Text) else "\n" * isinstance(part, model.Br)
        for part in element.dfs_iterator()
    )
    lines = tuple(CueLine(text) for line in "".join(parts).split("\n") if (text := tidy(line)))
    yield SubtitleCue(Span(float(element.get_begin()), float(element.get_end())), lines)
