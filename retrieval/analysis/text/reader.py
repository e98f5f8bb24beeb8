"""Turn a stream of frames into the lines of text that stood still in it."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future

from index.records.box import Box
from index.records.spans import Span
from index.records.text import TextLine
from retrieval.analysis.text.lines import POOLED_LOOKS, FollowedLine
from retrieval.analysis.text.ocr import Reading
from retrieval.analysis.text.search import STILL_LOOKS, Search
from retrieval.analysis.text.strokes import Rect
from retrieval.media.frame import Frame

# Often enough to see four times a caption that is still for under a second.
LOOK_SECONDS = 0.2
# Text that is gone by the look after it was found was not meant to be read.
MIN_LOOKS = 2
# Lines that may wait to be read before decoding has to pause.
MAX_BACKLOG = 16
# A line that is written out letter by letter gains the next within this time.
GROWING_SECONDS = 1.5
# Two boxes are on one line if they share this much of the smaller one.
SAME_LINE = 0.5
# A logo or a headline that comes back with this much of its box and of its edges is not read again.
SAME_PLACE, SAME_TEXT = 0.8, 0.8


class TextReader:
    """What to read is decided from the pictures alone, so the pool's timing never changes the result."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._search: Search | None = None
        self._shown: tuple[Frame, Sequence[Box]] | None = None
        self._due = 0.0
        self._times: deque[float] = deque(maxlen=STILL_LOOKS)
        self._live: list[FollowedLine] = []
        self._ended: deque[FollowedLine] = deque()
        self._backlog: deque[Future[Reading]] = deque()
        self._read: list[TextLine] = []

    def process_frame(self, frame: Frame, faces: Sequence[Box]) -> None:
        if self._search is None:
            self._search, self._due = Search(frame.width, frame.height), frame.time
        # A picture stays until the next one, which may be long in coming. A few looks tell all about it.
        looks = 0
        while self._shown and self._due < frame.time:
            if looks == STILL_LOOKS + POOLED_LOOKS:
                self._due = max(self._due, frame.time - LOOK_SECONDS)
            self._look(self._search, *self._shown)
            self._due += LOOK_SECONDS
            looks += 1
        self._shown = frame, faces

    def finish(self) -> list[TextLine]:
        self._end(self._live)
        self._collect(keep=0)
        return sorted(self._read, key=lambda line: (line.span.start, line.box.y, line.box.x))

    def _look(self, search: Search, frame: Frame, faces: Sequence[Box]) -> None:
        search.look(frame)
        self._times.append(self._due)
        gone = [line for line in self._live if not line.is_in(search)]
        self._end(gone)
        for line in gone:
            search.forget(line.rect)
        for rect in search.new_lines(faces):
            self._begin(rect, search)
        for line in self._live:
            line.see(search, self._due, faces)
        self._submit([line for line in self._live if line.looks >= POOLED_LOOKS])
        self._collect(keep=MAX_BACKLOG)

    def _begin(self, rect: Rect, search: Search) -> None:
        """Follow a line, unless it is followed already. A longer line takes the place of its beginning."""
        parts = [
            line
            for line in self._live
            if line.rect.within(rect).area > SAME_LINE * min(line.rect.area, rect.area)
        ]
        if rect.length - sum(line.rect.length for line in parts) < rect.thickness / 4:
            return
        growing = [line for line in parts if line.looks * LOOK_SECONDS <= GROWING_SECONDS]
        self._live = [line for line in self._live if line not in growing]
        self._end([line for line in parts if line not in growing])
        line = FollowedLine(rect, search, min([self._times[0], *(line.start for line in growing)]))
        for old in self._ended:
            if old.rect.within(rect).area > SAME_LINE * rect.area:
                line.start = max(line.start, old.end)
            if old.rect.within(rect).area > SAME_PLACE * old.rect.around(rect).area and old.is_in(
                search, SAME_TEXT
            ):
                line.earlier = old.reading
        self._live.append(line)

    def _end(self, lines: list[FollowedLine]) -> None:
        lasted = [line for line in lines if line.looks >= MIN_LOOKS]
        self._submit(lasted)
        self._ended += lasted
        self._live = [line for line in self._live if line not in lines]

    def _submit(self, lines: list[FollowedLine]) -> None:
        for line in lines:
            if line.reading is None:
                line.reading = self._pool.submit(line.read)
                self._backlog.append(line.reading)
                if len(self._backlog) > MAX_BACKLOG:
                    self._backlog.popleft().result()

    def _collect(self, keep: int) -> None:
        while len(self._ended) > keep:
            line = self._ended.popleft()
            assert line.reading and self._search
            if (reading := line.reading.result()).text:
                _, _, width, height = self._search.picture
                rect, span = line.rect, Span(line.start, line.end)
                box = Box(rect.left / width, rect.top / height, rect.width / width, rect.height / height)
                self._read.append(
                    TextLine(
                        reading.text,
                        box,
                        span,
                        reading.certainty,
                        backed=line.backed,
                        banner=line.banner,
                        with_face=line.looks_with_face / line.looks,
                        under_face=line.looks_under_face > line.looks / 2,
                        bordered=line.bordered,
                        exact=reading.exact,
                    )
                )
