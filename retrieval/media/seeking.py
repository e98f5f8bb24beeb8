"""Decode one stretch of a file, on the same clock as if it had been decoded from the start."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from index.records.spans import Span
from retrieval.media.clock import INTERLEAVE_SECONDS, JUMP_SECONDS, MAX_DROPOUT_SECONDS
from retrieval.media.container import open_container, restarts_clock
from retrieval.media.frame import Frame
from retrieval.media.packets import Packets
from retrieval.media.parts import Part, open_parts, whole_part
from retrieval.media.pictures import Pictures, Size
from retrieval.media.reader import USUAL_RATE
from retrieval.media.sound.channels import Source

# Packets are decoded from this long before a stretch until this long after it: pictures are stored out of
# order, and a sound decoder takes a moment to settle.
MARGIN_SECONDS = 0.5
# How far before a stretch to seek. A broadcast stream has no index, so a seek may land past the key frame.
LEADS_SECONDS = (1.0, 4.0, 16.0)
# Bounds the memory that is spent on waiting for a key frame in a stream that marks none.
MAX_HELD_PACKETS = 3000


@dataclass(frozen=True)
class Sound:
    time: float
    frame: av.AudioFrame
    source: Source
    # Which of how many tracks, to be added up.
    number: int
    count: int


def decode_stretch(
    path: Path,
    span: Span,
    length: float,
    audio_track: int | None = None,
    with_sound: bool = True,
    size: Size | None = None,
) -> Iterator[Frame | Sound]:
    """Frames and sound that cover the span, and a little more. `length` is the file's, as decoded."""
    wanted = Span(span.start - MARGIN_SECONDS, span.end + MARGIN_SECONDS)
    with open_container(path) as container:
        part = whole_part(path, container, audio_track, with_sound)
        packets, streams = Packets(container, part.streams, mend=False), part.streams
        # Where the timestamps span another length than was decoded, they jump somewhere.
        stated = max((float((s.duration or 0) * (s.time_base or 0)) for s in streams), default=0.0)
        steady = not restarts_clock(container) or abs(stated - length) < JUMP_SECONDS
        # A broadcast's sound may have moved to another stream by then.
        tried = streams[1::-1] if restarts_clock(container) else streams[:1]
        if streams and steady and all(_seek(container, packets, stream, wanted) for stream in tried):
            yield from _decode(replace(part, packets=packets), wanted, size)
            return
    with closing(open_parts(path, audio_track, with_sound)) as parts:
        for part in parts:
            if (yield from _decode(part, wanted, size)):
                return


def _seek(container: InputContainer, packets: Packets, stream: Stream, wanted: Span) -> bool:
    """Go to a place from which the stretch can be decoded, if a trial reading finds one."""
    for lead in LEADS_SECONDS:
        if wanted.start <= lead:
            break
        target = round((packets.origin + wanted.start - lead) * av.time_base)
        with suppress(av.FFmpegError):
            container.seek(target)
            if _covers(packets, stream, wanted, restarts_clock(container)):
                container.seek(target)
                return True
    return False


def _covers(packets: Packets, stream: Stream, wanted: Span, may_jump: bool) -> bool:
    """Whether a key frame comes before the stretch, with no jump of the clock from there to its end."""
    keyed, last = False, None
    for packet in packets:
        if packet.stream is not stream or (time := _time_of(packet, packets)) is None:
            continue
        if may_jump and last is not None and not -JUMP_SECONDS < time - last < MAX_DROPOUT_SECONDS:
            return False
        keyed, last = keyed or (packet.is_keyframe and time <= wanted.start), time
        if time > (wanted.end if may_jump and keyed else wanted.start):
            break
    return keyed


def _time_of(packet: "av.Packet[Any]", packets: Packets) -> float | None:
    stamp = packet.pts if packet.dts is None else packet.dts
    return None if stamp is None else float(stamp * packet.time_base) - packets.origin


def _needed(packets: Packets, streams: list[Stream], wanted: Span) -> Iterator["av.Packet[Any]"]:
    """Each stream's packets from its last key frame before the stretch. The rest are never decoded."""
    held: dict[int, deque[av.Packet[Any]]] = {s.index: deque(maxlen=MAX_HELD_PACKETS) for s in streams}
    times: dict[int, float] = {}
    for packet in packets:
        if not packet.size or (waiting := held.get(packet.stream.index)) is None:
            continue
        if (time := _time_of(packet, packets)) is not None:
            times[packet.stream.index] = time
        # A stream without timestamps has to be counted through from its start.
        time = times.get(packet.stream.index, wanted.start)
        # One stream may pause or end early, so the other is followed only so far beyond the stretch.
        if time > wanted.end + INTERLEAVE_SECONDS:
            break
        if time < wanted.start and packet.is_keyframe:
            waiting.clear()
        waiting.append(packet)
        while waiting and time >= wanted.start:
            yield waiting.popleft()
    yield from chain(*held.values())


def _decode(part: Part, wanted: Span, size: Size | None) -> Generator[Frame | Sound, None, bool]:
    """Returns whether the stretch's end was reached."""
    packets, streams, pictures, step = part.packets, part.streams, None, 0.0
    if video := part.picture:
        pictures, step = Pictures(video, True, size), float(1 / (video.guessed_rate or USUAL_RATE))
        video.thread_type = "AUTO"
    sources = {source.track.index: (source, n, len(part.sounds)) for n, source in enumerate(part.sounds)}
    # How far each stream has got.
    ends = {stream.index: 0.0 for stream in streams}
    work = ((packet.stream, packet) for packet in _needed(packets, streams, wanted))
    # No packet tells a decoder to give up the frames that it holds back.
    for stream, packet in chain(work, ((stream, None) for stream in streams)):
        assert isinstance(stream, av.VideoStream | av.AudioStream)
        with suppress(av.FFmpegError):
            for frame in stream.decode(packet):
                stamp, base = frame.best_effort_timestamp, stream.time_base
                time = (
                    float(stamp * base) - packets.origin if stamp is not None and base else ends[stream.index]
                )
                if isinstance(frame, av.AudioFrame):
                    ends[stream.index] = time + frame.samples / frame.sample_rate
                    yield Sound(time, frame, *sources[stream.index])
                elif pictures:
                    ends[stream.index] = time + step
                    yield from pictures.convert(frame, time)
        if min(ends.values()) > wanted.end:
            break
    if pictures:
        yield from pictures.flush()
    return max(ends.values(), default=0.0) > wanted.end
