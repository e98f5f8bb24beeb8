"""Read a file's packets past any damage, with timestamps that do not jump."""

from collections.abc import Iterator, Sequence
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from retrieval.media.clock import Clock
from retrieval.media.container import restarts_clock

# After this many failed reads in a row, the rest of the file is given up.
MAX_READ_ERRORS = 100
# Formats whose header states the true length. For the rest FFmpeg guesses it from what the file holds.
_STATE_THEIR_LENGTH = {"mov", "matroska", "mxf", "flv", "asf", "flac"}


class Packets:
    """Every packet in the file, then an empty one for each of the programme's streams, to drain it.

    Jumps of the clock can be mended only when the file is read from its start.
    """

    def __init__(
        self,
        container: InputContainer,
        programme: Sequence[Stream],
        mend: bool = True,
        before: "Packets | None" = None,
    ) -> None:
        """`before` is the part of the file before this one, whose clock carries on."""
        self._container, self._programme = container, programme
        # The timestamp, in seconds, of the moment that a player shows as 0:00.
        self.origin: float = (container.start_time or 0) / av.time_base
        self._clock: Clock | None = None
        if restarts_clock(container):
            # Other channels in the same stream have clocks of their own.
            starts = [float(s.start_time * (s.time_base or 0)) for s in programme if s.start_time is not None]
            self.origin = min(starts, default=self.origin)
            self._clock = Clock(self.origin) if mend else None
        if before:
            self.origin, self._clock = before.origin, before._clock
        # To the clock, a stream is the one that had its job before.
        sounds = [stream for stream in programme if stream.type == "audio"]
        self._jobs = dict.fromkeys(programme, 0) | {stream: n for n, stream in enumerate(sounds, 1)}
        self._ticks = {stream: float(stream.time_base or 0) for stream in programme}
        # The length that the header vouches for, or 0.
        self.promised_seconds = 0.0
        if container.format.name.split(",")[0] in _STATE_THEIR_LENGTH:
            lengths = [float(s.duration * (s.time_base or 0)) for s in programme if s.duration]
            whole = (container.duration or 0) / av.time_base - max(0.0, self.origin)
            self.promised_seconds = max(lengths, default=whole)

    def __iter__(self) -> Iterator["av.Packet[Any]"]:
        for packet in self._read():
            if self._clock and packet.dts is not None and packet.stream in self._programme:
                self._mend(packet, self._clock)
            yield packet
        for stream in self._programme:
            drain: av.Packet[Any] = av.Packet()
            drain.stream = stream
            if stream.time_base:
                drain.time_base = stream.time_base
            yield drain

    def _read(self) -> Iterator["av.Packet[Any]"]:
        errors = 0
        while errors < MAX_READ_ERRORS:
            try:
                for packet in self._container.demux():
                    # An empty packet would tell the decoder that the file has ended.
                    if packet.size:
                        errors = 0
                        yield packet
            except av.FFmpegError:
                errors += 1
            except IndexError:  # PyAV trips at the very end of a file in which a new stream appeared.
                return
            else:
                return

    def _mend(self, packet: "av.Packet[Any]", clock: Clock) -> None:
        assert packet.dts is not None
        tick = self._ticks[packet.stream]
        time = clock.place(self._jobs[packet.stream], packet.dts * tick, (packet.duration or 0) * tick)
        if ticks := round((time + self.origin) / tick) - packet.dts:
            packet.dts += ticks
            if packet.pts is not None:
                packet.pts += ticks
