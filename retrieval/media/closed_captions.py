"""Decode CEA-608 closed captions with FFmpeg's decoder."""

import io
import struct
from typing import Self

import av
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.subtitle import AssSubtitle

from index.records.spans import Span

# The decoder needs a stream with times, so the codes are collected in RCWT, CCExtractor's raw format.
_RCWT_HEADER = bytes.fromhex("cccced ff 0060 0001 000000")
# The first byte of a triplet: valid, and of the first field, which carries the main caption channel.
_TYPE_BITS, _FIRST_FIELD = 0b111, 0b100
# Two characters are sent with each frame of NTSC video.
_CODE_SECONDS = 1001 / 30000
# A caption comes out of the decoder when it leaves the screen, so the last is erased after this long.
LAST_CAPTION_SECONDS = 2.0
_ERASE_SCREEN = bytes.fromhex("fc942c")


class ClosedCaptions:
    def __init__(self) -> None:
        self._records = bytearray()
        self._last = 0.0

    @classmethod
    def from_scc(cls, text: str) -> Self:
        captions = cls()
        with av.open(io.BytesIO(text.encode()), "r", format="scc") as container:
            for packet in container.demux():
                if packet.pts is not None:
                    captions.take(bytes(packet), float(packet.pts * packet.time_base))
        return captions

    def take(self, triplets: bytes, time: float) -> None:
        for at in range(0, len(triplets) - 2, 3):
            # A code that is only its parity bit is padding.
            if triplets[at] & _TYPE_BITS == _FIRST_FIELD and triplets[at + 1] & 0x7F:
                self._records += _record(time, triplets[at : at + 3])
                self._last, time = time, time + _CODE_SECONDS

    def screens(self) -> list[tuple[Span, str]]:
        """What a television would show: each state of the screen, as the fields of an ASS event."""
        if not self._records:
            return []
        data = _RCWT_HEADER + self._records + _record(self._last + LAST_CAPTION_SECONDS, _ERASE_SCREEN)
        found: list[tuple[Span, str]] = []
        with av.open(io.BytesIO(data), "r", format="rcwt") as container:
            decoder = container.streams[0].codec_context
            assert isinstance(decoder, SubtitleCodecContext)
            for packet in container.demux(container.streams.subtitles[0]):
                if packet.size and (screen := decoder.decode2(packet)):
                    start = max(0, screen.pts) / av.time_base
                    span = Span(start, start + screen.end_display_time / 1000)
                    found += [(span, event_fields(subtitle)) for subtitle in screen]
        return found


def event_fields(subtitle: object) -> str:
    assert isinstance(subtitle, AssSubtitle)
    return subtitle.ass.decode(errors="replace")


def _record(time: float, triplet: bytes) -> bytes:
    return struct.pack("<qH", round(time * 1000), 1) + triplet
