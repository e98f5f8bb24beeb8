"""What the library answers with."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from index.records.box import Box
from index.records.spans import Span

# The cue of a hit whose face does not move.
STILL_PICTURE = "still picture"
# The expert of walks, and the cue of a hit in which someone walks.
GAIT = "gait"


class Role(StrEnum):
    SPEAKING = "speaking"
    SILENT = "silent"
    OFFSCREEN = "offscreen"


@dataclass(frozen=True)
class Broadcast:
    """When and where a video was shown, as far as is known."""

    date: datetime.date | None = None
    channel: str | None = None
    programme: str | None = None
    # The catalogue's other columns, by their headings as written.
    details: Mapping[str, str] = field(default_factory=dict, hash=False)

    def over(self, other: "Broadcast") -> "Broadcast":
        """This, with its gaps filled from `other`."""
        return Broadcast(
            self.date or other.date,
            self.channel or other.channel,
            self.programme or other.programme,
            self.details or other.details,
        )


@dataclass(frozen=True)
class Video:
    id: int
    content: str  # SHA-256
    path: Path
    kit: str
    recipe: str
    seconds: float
    width: int
    height: int
    frame_rate: tuple[int, int]
    timecode: str | None
    lost: tuple[Span, ...]
    broadcast: Broadcast
    # The stages that have improved since they observed it.
    outdated: tuple[str, ...] = ()
    # Its later broadcasts: another date or channel in the catalogue.
    repeats: tuple[Broadcast, ...] = ()


@dataclass(frozen=True)
class Failure:
    path: Path
    reason: str


@dataclass(frozen=True)
class Reason:
    """One piece of evidence that a hit is that person. What a user said has no video or time."""

    cue: str
    video: Path | None = None
    time: float | None = None
    confidence: float | None = None


@dataclass(frozen=True, order=True)
class Quote:
    """The lines in which a phrase that was searched for stands, and when they are said or shown."""

    span: Span
    text: str
    shown: bool = False


@dataclass(frozen=True)
class Hit:
    """A search for words also finds those of nobody. Such a hit has no person or role, and a score of 0."""

    person: str | None
    name: str | None
    video: Video
    # Unique within the video, until it is analysed again. With no person it is negative.
    number: int
    # The position of the hit's figure in the video's programme, or -1.
    figure: int
    shot: int
    span: Span
    role: Role | None
    score: float
    box: Box | None
    evidence: tuple[Reason, ...]
    # The text of the quotes that are said.
    says: str | None = None
    quotes: tuple[Quote, ...] = ()
    authority: str | None = None
    # The position of the figure that has its face, where that is another than the one that has its voice.
    face: int | None = None

    @property
    def shows(self) -> str | None:
        """The text of the quotes that are shown."""
        return quoted(self.quotes, shown=True)

    @property
    def face_figure(self) -> int:
        return self.figure if self.face is None else self.face

    @property
    def still(self) -> bool:
        """Whether the face is a still picture, such as a photograph."""
        return any(reason.cue == STILL_PICTURE for reason in self.evidence)


def quoted(quotes: Iterable[Quote], shown: bool) -> str | None:
    return " … ".join(dict.fromkeys(quote.text for quote in quotes if quote.shown == shown)) or None


@dataclass(frozen=True)
class Sighting:
    """Where to get a good look at someone, or else to hear them."""

    video: Video
    time: float


@dataclass(frozen=True)
class Person:
    id: str
    name: str | None
    aliases: tuple[str, ...]
    description: str | None
    videos: int
    screen_seconds: float
    # On screen or off.
    speaking_seconds: float
    # Their id in an authority file such as Wikidata, as a URI.
    authority: str | None = None
    ignored: bool = False

    @property
    def number(self) -> int:
        """Their row in the library."""
        return int(self.id[1:])


@dataclass(frozen=True)
class Suggestions:
    """What a person might be called and who else they might be, likeliest first."""

    names: tuple[str, ...]
    merges: tuple[Person, ...]


@dataclass(frozen=True)
class Edit:
    number: int
    kind: str
    made: datetime.datetime
    person: str | None
    names: tuple[str, ...]
    # What else it says, such as "speaking at 0:01:05 in news.mp4".
    detail: str | None = None
    # The videos in which it can no longer be placed.
    unplaced: tuple[Path, ...] = ()
