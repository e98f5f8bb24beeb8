"""Decode CEA-608 closed captions with FFmpeg's decoder."""

import io
import struct

import av
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.subtitle import AssSubtitle

from index.records.spans import Span

# The decoder needs a stream with times, so the codes are collected in RCWT, CCExtractor's raw format.
_RCWT_HEADER = bytes.fromhex("cccced ff 0060 0001 000000")
# The first byte of a triplet: valid, and of the first field, which carries the main caption channel.
_TYPE_BITS, _FIRST_FIELD = 0b111, 0b100
_COMMANDS, _SECOND_CHANNEL = range(0x10, 0x20), 0x08
# The first channel also carries a text service, which is not speech.
_MODE_COMMAND, _STARTS_TEXT, _STARTS_CAPTIONS = 0x14, (0x2A, 0x2B), (0x20, 0x25, 0x26, 0x27, 0x29)
# Two characters are sent with each frame of NTSC video.
_CODE_SECONDS = 1001 / 30000
# A caption comes out of the decoder when it leaves the screen, so the last is erased after this long.
LAST_CAPTION_SECONDS = 2.0
_ERASE_SCREEN = bytes.fromhex("fc942c")


class ClosedCaptions:
    def __init__(self) -> None:
        self._records = bytearray()
        self._last = 0.0
        # The field is shared: each command says whose the characters after it are.
        self._second_channel = self._text_mode = False

    def take(self, triplets: bytes, time: float) -> None:
        starts = (at for at in range(0, len(triplets) - 2, 3) if triplets[at] & _TYPE_BITS == _FIRST_FIELD)
        self.take_codes(b"".join(triplets[at + 1 : at + 3] for at in starts), time)

    def take_codes(self, codes: bytes, time: float) -> None:
        """Pairs of bytes from the first field. Only those of CC1 are kept."""
        for at in range(0, len(codes) - 1, 2):
            # The highest bit is parity.
            first, second = codes[at] & 0x7F, codes[at + 1] & 0x7F
            if first in _COMMANDS:
                self._second_channel = bool(first & _SECOND_CHANNEL)
            if first == _MODE_COMMAND and second in _STARTS_TEXT + _STARTS_CAPTIONS:
                self._text_mode = second in _STARTS_TEXT
            if first and not self._second_channel and not self._text_mode:
                self._last = time + at // 2 * _CODE_SECONDS
                self._records += _record(self._last, b"\xfc" + codes[at : at + 2])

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
