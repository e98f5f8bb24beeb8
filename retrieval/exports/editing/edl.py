"""Clips as CMX 3600 edit decision lists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from index.records.names import plain_words
from retrieval.exports.editing.clips import Clip
from retrieval.exports.editing.cuts import Cut, cuts_of, part_label, timecode_of
from retrieval.exports.lines import one_line, printable

# The format's own limits.
MAX_EVENTS, REEL_LENGTH, TITLE_LENGTH = 999, 8, 70
# Reel names that mean black, bars or an unknown source.
_RESERVED_REELS = ("BL", "BLK", "BLACK", "BARS", "AX", "AUX")
# The frame rates that have a timecode.
_RATES = (*map(Fraction, (24, 25, 30, 48, 50, 60)), *(Fraction(n * 1000, 1001) for n in (24, 30, 48, 60)))


def edl_texts(clips: Sequence[Clip], title: str) -> list[str]:
    """As many lists as it takes, which share their rate and their reel names."""
    cuts = cuts_of(clips)
    rate, reels = max(_timecode_rate(each) for each in {cut.rate for cut in cuts}), _reels(cuts)
    lists = [cuts[first : first + MAX_EVENTS] for first in range(0, len(cuts), MAX_EVENTS)]
    texts = []
    for number, own in enumerate(lists, 1):
        part = f" {number}/{len(lists)}" if len(lists) > 1 else ""
        heading = f"TITLE: {one_line(title)[: TITLE_LENGTH - len(part)]}{part}"
        texts.append("".join(f"{line}\r\n" for line in (heading, *_lines(own, rate, reels))))
    return texts


def _lines(cuts: list[Cut], rate: Fraction, reels: dict[int, str]) -> Iterator[str]:
    events = [_restated(cut, rate) for cut in cuts]
    drops = ";" in events[0].timecodes
    sequence = replace(events[0].source, timecode="01:00:00;00" if drops else "01:00:00:00")
    yield from (_mode(drops), "")

    position = 0
    for number, (cut, event) in enumerate(zip(cuts, events, strict=True), 1):
        video = cut.clip.video
        record = " ".join(timecode_of(sequence, frame) for frame in (position, position + event.frames))
        position += event.frames
        if drops != (";" in event.timecodes):
            yield _mode(drops := not drops)
        channels = "AA/V" if video.width else "AA"
        yield f"{number:03}  {reels[video.id]:8} {channels:5} C        {event.timecodes} {record}"
        yield f"* FROM CLIP NAME: {printable(video.path.name)}"
        yield f"* SOURCE FILE: {printable(str(video.path))}"
        if cut.rate != rate:
            rates = f"{float(cut.rate):.5g} FPS, LIST AT {float(rate):.5g} FPS"
            yield f"* OWN TIMECODE: {cut.timecodes} AT {rates}"
        yield from (f"* COMMENT: {one_line(comment)}" for comment in _comments(cut))
        yield ""


def _comments(cut: Cut) -> Iterator[str]:
    for hit in cut.parts:
        if hit.person:
            yield ", ".join(filter(None, (part_label(hit), f"score {hit.score:.2f}", hit.authority)))
    yield from dict.fromkeys(f'"{quote.text}"' for hit in cut.clip.hits for quote in hit.quotes)
    yield from (f"{heading}: {cell}" for heading, cell in cut.source.broadcast.details.items())


def _timecode_rate(rate: Fraction) -> Fraction:
    """The nearest, and if possible one that is a whole multiple or part of it: 60 for 120, and 30 for 15."""
    return min(_RATES, key=lambda each: (1 not in (each / rate).as_integer_ratio(), abs(each - rate)))


def _restated(cut: Cut, rate: Fraction) -> Cut:
    """A list has one rate, so another source's frames are counted at that rate, from its start timecode."""
    if cut.rate == rate:
        return cut
    start = timecode_of(cut.source, 0)
    # Drop-frame keeps pace with the clock, as the timecode of a whole frame rate does.
    drops = rate.denominator > 1 and round(rate) % 30 == 0 and (";" in start or cut.rate.denominator == 1)
    frame = int(start[9:]) * round(rate) // max(1, round(cut.rate))
    timecode = f"{start[:8]}{';' if drops else ':'}{frame:02}"
    return Cut.of(cut.clip, replace(cut.source, frame_rate=rate.as_integer_ratio(), timecode=timecode))


def _mode(drops: bool) -> str:
    return "FCM: DROP FRAME" if drops else "FCM: NON-DROP FRAME"


def _reels(cuts: list[Cut]) -> dict[int, str]:
    """A different short name for each video, as like its file's name as can be."""
    reels: dict[int, str] = {}
    taken, numbers = set(_RESERVED_REELS), dict[str, int]()
    for video in {cut.source.id: cut.source for cut in cuts}.values():
        reel = stem = (
            re.sub("[^A-Z0-9]", "", "".join(plain_words(video.path.stem)).upper())[:REEL_LENGTH] or "REEL"
        )
        while reel in taken:
            number = numbers[stem] = numbers.get(stem, 1) + 1
            reel = f"{stem[: REEL_LENGTH - len(str(number))]}{number}"
        taken.add(reel)
        reels[video.id] = reel
    return reels
