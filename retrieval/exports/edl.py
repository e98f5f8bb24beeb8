"""Hits as a CMX 3600 edit decision list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from index.errors import RetrieveError
from index.records.answers import Hit
from index.records.names import plain_words
from retrieval.exports.cuts import Cut, cuts_of, timecode_of
from retrieval.exports.lines import hit_label, one_line, printable

# The format's own limits.
MAX_EVENTS, REEL_LENGTH, TITLE_LENGTH = 999, 8, 70
# Reel names that mean black, bars or an unknown source.
_RESERVED_REELS = ("BL", "BLK", "BLACK", "BARS", "AX", "AUX")


def edl_text(hits: Sequence[Hit], title: str) -> str:
    if len(hits) > MAX_EVENTS:
        raise RetrieveError(
            f"An EDL holds {MAX_EVENTS} events, not {len(hits):,}. Use --limit, or export .otio."
        )
    return "".join(f"{line}\r\n" for line in _lines(cuts_of(hits), one_line(title)[:TITLE_LENGTH]))


def _lines(cuts: list[Cut], title: str) -> Iterator[str]:
    # At the highest rate, every source's frame numbers are legal in the list.
    fastest = max(cuts, key=lambda cut: cut.rate)
    drops = ";" in timecode_of(fastest.source, 0)
    sequence = replace(fastest.source, timecode="01:00:00;00" if drops else "01:00:00:00")
    yield from (f"TITLE: {title}", _mode(drops), "")

    reels, position = _reels(cuts), 0
    for number, cut in enumerate(cuts, 1):
        video, reel = cut.hit.video, reels[cut.source.id]
        length = round(cut.frames * fastest.rate / cut.rate)
        source = [timecode_of(cut.source, frame) for frame in (cut.start, cut.end)]
        record = [timecode_of(sequence, frame) for frame in (position, position + length)]
        position += length
        if drops != (";" in source[0]):
            yield _mode(drops := not drops)
        channels = "AA/V" if video.width else "AA"
        yield f"{number:03}  {reel:8} {channels:5} C        {' '.join(source + record)}"
        if cut.rate != fastest.rate:
            # So many of the source's frames pass in a second, which keeps its natural speed.
            yield f"M2   {reel:8}       {float(cut.rate):05.1f}                {source[0]}"
        yield f"* FROM CLIP NAME: {printable(video.path.name)}"
        yield f"* SOURCE FILE: {printable(str(video.path))}"
        yield from (f"* COMMENT: {hit_label(cut.hit)}, {cut.hit.role}, score {cut.hit.score:.2f}", "")


def _mode(drops: bool) -> str:
    return "FCM: DROP FRAME" if drops else "FCM: NON-DROP FRAME"


def _reels(cuts: list[Cut]) -> dict[int, str]:
    """A different short name for each video, as like its file's name as can be."""
    reels: dict[int, str] = {}
    for video in {cut.source.id: cut.source for cut in cuts}.values():
        stem = re.sub("[^A-Z0-9]", "", "".join(plain_words(video.path.stem)).upper()) or "REEL"
        reel, number = stem[:REEL_LENGTH], 1
        while reel in (*reels.values(), *_RESERVED_REELS):
            number += 1
            reel = f"{stem[: REEL_LENGTH - len(str(number))]}{number}"
        reels[video.id] = reel
    return reels
