"""Gather the subtitles that a file carries: text tracks, and closed captions."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from index.records.spans import Span
from retrieval.media.closed_captions import ClosedCaptions, event_fields
from retrieval.media.pictures import side_data
from retrieval.media.streams import language_of

# "tags" is the markup of SRT and WebVTT; "ass" is the fields of an ASS event; "ttml" is a whole document.
Markup = Literal["tags", "ass", "ttml"]
# FFmpeg's decoders drop voice tags, so only packets that are not plain text go through them. It has no
# decoder for TTML, so a track without one is tried as that.
_MARKUP: dict[str | None, Markup] = {
    **dict.fromkeys(("subrip", "srt", "webvtt", "text"), "tags"),
    **dict.fromkeys(("ass", "ssa", "mov_text"), "ass"),
    None: "ttml",
}


@dataclass(frozen=True)
class TextTrack:
    markup: Markup
    entries: list[tuple[Span, str]]
    # Whether it is marked as being in another language than the sound, or as covering only odd lines.
    secondary: bool = False


class Embedded:
    """Takes packets and pictures as they are decoded."""

    def __init__(self, container: InputContainer, sound: Stream | None) -> None:
        self._in_picture = ClosedCaptions()
        self._caption_tracks: dict[int, ClosedCaptions] = {}
        self._tracks: dict[int, TextTrack] = {}
        for stream in container.streams.subtitles:
            codec = stream.codec_context.name if stream.codec_context else None
            if codec == "cc_dec":
                self._caption_tracks[stream.index] = ClosedCaptions()
            elif codec in _MARKUP:
                foreign = len({language_of(stream), language_of(sound)} - {None}) > 1
                secondary = foreign or bool(stream.disposition & Disposition.forced)
                self._tracks[stream.index] = TextTrack(_MARKUP[codec], [], secondary)

    def take_packet(self, packet: "av.Packet[Any]", span: Span) -> None:
        if captions := self._caption_tracks.get(packet.stream_index):
            captions.take(bytes(packet), span.start)
        elif track := self._tracks.get(packet.stream_index):
            if track.markup == "ass":
                with suppress(av.FFmpegError):
                    track.entries.extend((span, event_fields(subtitle)) for subtitle in packet.decode())
            elif track.markup == "tags" or b"http://www.w3.org/ns/ttml" in bytes(packet):
                track.entries.append((span, bytes(packet).decode(errors="replace")))

    def take_picture(self, picture: av.VideoFrame, time: float) -> None:
        if (triplets := side_data(picture, "A53_CC")) is not None:
            self._in_picture.take(triplets, time)

    def tracks(self) -> list[TextTrack]:
        captions = [TextTrack("ass", c.screens()) for c in (*self._caption_tracks.values(), self._in_picture)]
        return [track for track in (*self._tracks.values(), *captions) if track.entries]
