"""Leave out frames that belong to no shot: a flash, or a frame that mixes two shots."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2

from retrieval.media.frame import Frame, Image

SIZE = 64, 36
# A transient lasts this many frames at most, and under this long. A longer one is a shot.
MOST_FRAMES, MOST_SECONDS = 3, 0.11
# The picture jumps into it and out of it by this many levels, and by this many times the motion around it.
LEAST_JUMP, CONTRAST = 5.0, 2.5
# Motion is the third largest of this many jumps: not a cut, and not a picture that is merely held.
RECENT = 9


@dataclass(frozen=True, eq=False)
class _Seen:
    frame: Frame
    grey: Image
    # From the frame before.
    jump: float


def steady(frames: Iterable[Frame]) -> Iterator[tuple[Frame, float]]:
    """Each frame that is no transient, and how far its brightness is from that of the last such frame."""
    source, ahead = _measured(frames), deque[_Seen]()
    recent: deque[float] = deque(maxlen=RECENT)
    last = None
    while True:
        while len(ahead) < MOST_FRAMES + 2 and (seen := next(source, None)):
            ahead.append(seen)
        if not ahead:
            return
        if last and (count := _transient(ahead, sorted(recent)[-3:][0])):
            for _ in range(count):
                ahead.popleft()
            ahead[0] = _Seen(ahead[0].frame, ahead[0].grey, _distance(last.grey, ahead[0].grey))
        last = ahead.popleft()
        recent.append(last.jump)
        yield last.frame, last.jump


def _transient(ahead: deque[_Seen], motion: float) -> int:
    """How many of these frames, from the first, are a transient."""
    if ahead[0].jump < max(LEAST_JUMP, CONTRAST * motion):
        return 0
    for count in range(1, len(ahead) - 1):
        back, after = ahead[count], ahead[count + 1]
        brief = back.frame.time - ahead[0].frame.time < MOST_SECONDS
        if brief and min(ahead[0].jump, back.jump) >= max(LEAST_JUMP, CONTRAST * max(motion, after.jump)):
            return count
    return 0


def _measured(frames: Iterable[Frame]) -> Iterator[_Seen]:
    last = None
    for frame in frames:
        grey = cv2.resize(frame.field, SIZE, interpolation=cv2.INTER_NEAREST)
        yield _Seen(frame, grey, 0.0 if last is None else _distance(last, grey))
        last = grey


def _distance(first: Image, second: Image) -> float:
    return cv2.norm(first, second, cv2.NORM_L1) / first.size
