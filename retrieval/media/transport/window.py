"""Read a transport stream up to where its programme moves to other streams."""

from collections import defaultdict
from collections.abc import Iterable
from typing import BinaryIO

from retrieval.media.transport.tables import (
    PROGRAMME_LIST,
    PROGRAMME_MAP,
    SERVICES,
    Table,
    names_in,
    streams_in,
    tables_in,
)

# A programme has taken over when its map has come this often, and the old one's not at all.
SIGHTINGS = 4
# Meanwhile the tables are read this far ahead, which is more than those sightings take.
LOOKAHEAD_BYTES = 2**23


class Window:
    """A file that starts at `start`, and ends where the streams that are followed give way to others.

    FFmpeg would go on to the new ones, but PyAV shows only the streams that it met on opening.
    """

    def __init__(self, file: BinaryIO, start: int, programme: int | None = None) -> None:
        self._file, self._at, self.start = file, start, start
        self._tables, self._searched = tables_in(file, start), start
        self._maps: dict[int, dict[int, int]] = {}
        self._names: dict[int, str] = {}
        self._followed: set[int] = set()
        # Since the programme's last map: where a list of programmes came, and where each other map did.
        self._list_at: int | None = None
        self._strangers: dict[int, list[int]] = defaultdict(list)
        self._neighbours: set[int] = set()
        self._earlier = programme
        self.programme: int | None = None
        # Where the next window starts, if there is one.
        self.end: int | None = None

    def read(self, size: int) -> bytes:
        while self.end is None and self._searched < self._at + size + self._lookahead():
            if (table := next(self._tables, None)) is None:
                break
            if isinstance(table, Table):
                self._take(table)
            self._searched = table.offset if isinstance(table, Table) else table
        self._file.seek(self._at)
        data = self._file.read(size if self.end is None else max(0, min(size, self.end - self._at)))
        self._at += len(data)
        return data

    def programme_of(self, pid: int) -> int | None:
        return next((number for number, streams in self._maps.items() if pid in streams), None)

    def choose(self, live: list[int | None]) -> None:
        """Of the programmes that have something to show, keep to the earlier one, or else take the first."""
        chosen = self._earlier if self._earlier in live else next(iter(live), None)
        if chosen is not None and chosen != self.programme:
            self._neighbours.update(self._maps)
            self.programme = chosen

    def find_end(self) -> int | None:
        """Pass over whatever has not been read."""
        while self.read(LOOKAHEAD_BYTES):
            pass
        return self.end

    def carries(self, pid: int) -> bool:
        """Whether a stream is the programme's, as far as is known."""
        return self.programme not in self._maps or pid in self._maps[self.programme]

    def follow(self, pids: Iterable[int]) -> None:
        """From now on, changes to the programme's other streams are let pass."""
        self._followed = set(pids)

    @property
    def channel(self) -> str | None:
        return self._names.get(self.programme) if self.programme is not None else None

    def _lookahead(self) -> int:
        return LOOKAHEAD_BYTES if self._strangers.keys() - self._neighbours else 0

    def _take(self, table: Table) -> None:
        if table.kind == SERVICES:
            self._names = names_in(table) | self._names
        elif table.kind == PROGRAMME_LIST:
            self._list_at = table.offset
        elif table.kind == PROGRAMME_MAP:
            self._take_map(table.number, streams_in(table), self._list_at or table.offset)
            self._list_at = None

    def _take_map(self, number: int, streams: dict[int, int], offset: int) -> None:
        before = self._maps.setdefault(number, streams)
        if self.programme is None:
            self.programme = number
        if number == self.programme:
            self._neighbours.update(self._strangers)
            self._strangers.clear()
            if any(streams.get(pid) != before[pid] for pid in before.keys() & self._followed or before):
                self.end = offset
            elif len(self._followed) == 1 and streams.keys() - before.keys():
                self.end = offset  # The missing picture or sound may have come.
        elif number not in self._neighbours:
            self._strangers[number].append(offset)
            if len(self._strangers[number]) == SIGHTINGS:
                self.end = self._strangers[number][0]
