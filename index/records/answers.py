"""What the library answers with."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from index.records.box import Box
from index.records.spans import Span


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


@dataclass(frozen=True)
class Hit:
    person: str
    name: str | None
    video: Video
    # Unique within the video, until it is analysed again.
    number: int
    # The position of the hit's figure in the video's programme.
    figure: int
    shot: int
    span: Span
    role: Role
    score: float
    box: Box | None
    evidence: tuple[Reason, ...]
    # The subtitles in which the phrase that was searched for occurs.
    says: str | None = None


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
