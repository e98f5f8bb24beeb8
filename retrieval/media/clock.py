"""Mend the timestamps of a broadcast stream, which jump wherever recordings were joined."""

from dataclasses import dataclass

# Timestamps wobble, but a step this far from the expected time is a jump.
JUMP_SECONDS = 0.7
# A jump forward up to this long is lost reception, and stays on the clock. A longer one is a join.
MAX_DROPOUT_SECONDS = 30.0
# Sound and picture of the same moment lie at most this far apart in a file.
INTERLEAVE_SECONDS = 3.0


@dataclass
class _Stream:
    shift: float
    # When its next packet is due, on the mended clock.
    due: float
    # Whether its last packet was out of line.
    strayed: bool = False


class Clock:
    """Gives each packet a time that carries on from the one before, and keeps the streams in step."""

    def __init__(self, origin: float) -> None:
        self._shift = -origin
        self._streams: dict[int, _Stream] = {}

    def place(self, index: int, stamp: float, seconds: float) -> float:
        """The time of a packet of stream `index`, given its decoding timestamp and its length."""
        stream = self._streams.get(index)
        if stream is None:
            # A stream's first packet is believed, unless it is nowhere near the others.
            now, due = self._others_due(index) or 0.0, stamp + self._shift
            due = due if abs(due - now) < MAX_DROPOUT_SECONDS else now
            stream = self._streams[index] = _Stream(self._shift, due)
        time = stamp + stream.shift
        if abs(time - stream.due) <= JUMP_SECONDS:
            stream.strayed = False
        elif not stream.strayed:
            # One wild timestamp is damage. Only a second one shows that the clock has moved.
            stream.strayed, time = True, stream.due
        else:
            stream.strayed, stream.shift = False, self._shift_after_jump(index, stamp)
            time = stamp + stream.shift
        stream.due = time + seconds
        return time

    def _shift_after_jump(self, index: int, stamp: float) -> float:
        stream, others = self._streams[index], self._others_due(index)
        if others is not None:
            if self._shift != stream.shift and abs(stamp + self._shift - others) < INTERLEAVE_SECONDS:
                return self._shift  # Another stream has already crossed this join.
            leeway = INTERLEAVE_SECONDS if stamp + stream.shift > stream.due else JUMP_SECONDS
            if abs(stamp + stream.shift - others) < leeway:
                return stream.shift  # This stream is back after an absence, or from damaged timestamps.
        if 0 < stamp + stream.shift - stream.due < MAX_DROPOUT_SECONDS:
            return stream.shift
        absent = others is not None and others - stream.due > INTERLEAVE_SECONDS
        self._shift = (others if absent and others else stream.due) - stamp
        return self._shift

    def _others_due(self, index: int) -> float | None:
        return max((stream.due for other, stream in self._streams.items() if other != index), default=None)
