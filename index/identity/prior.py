"""How likely two groups of figures are to be one person, before anything of them is compared.

Someone who is often seen is likelier than a stranger, and so is someone who belongs to the same circle of
videos: the same programme, or failing that channel, or failing that folder.
"""

import math
import os
from collections import Counter
from collections.abc import Collection, Iterable

from index.storage.database import IN_LIST, Database, listed
from index.storage.videos import as_path

# Strangers weigh as much as this many appearances, and more with the people so far. That outgrows
# them, since a crowd holds more people who are alike by chance than a small library can show.
STRANGERS, PER_PERSON, GROWTH = 5.0, 1 / 13, 1.3
# The chance that someone in a video belongs to its circle.
LOYALTY = 0.7
# Past this many, appearances count ever less, or a host of years would take in any guest who is a bit alike.
REGULAR = 100
# No prior is higher than this.
MOST_LOG_ODDS = 0.0
# A group's circles are those of this many of its videos.
ASKED_VIDEOS = 4

Circle = tuple[str, str | bytes]


class Population:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._everyone: int = db.value("SELECT count(*) FROM people WHERE figures > 0")
        self._circles: dict[int, Circle] = {}
        self._videos: dict[Circle, set[int]] = {}
        self._people: Counter[Circle] = Counter()

    def count(self, people: Iterable[Collection[int]]) -> None:
        """Go by these people, each given by their videos, and not by those in the library."""
        circles = [set(map(self._circle, videos)) for videos in people]
        self._everyone, self._people = len(circles), Counter(each for own in circles for each in own)

    def log_odds(self, ours: set[int], theirs: set[int]) -> float:
        """Each side is given by its videos. An example or an enrolment has none."""
        newcomer, regular = sorted((ours, theirs), key=lambda videos: (len(videos), sum(videos)))
        anywhere = prior_odds(max(1, len(regular)), self._everyone)
        circles = set(map(self._circle, sorted(newcomer)[-ASKED_VIDEOS:]))
        near = max((self._odds_in(circle, regular) for circle in circles), default=anywhere)
        # Two people who have each been seen often, and were not joined, are ever less likely to be one.
        return min(
            MOST_LOG_ODDS, math.log((LOYALTY * near + (1 - LOYALTY) * anywhere) / max(1, len(newcomer)))
        )

    def _odds_in(self, circle: Circle, videos: set[int]) -> float:
        if circle not in self._videos:
            self._videos[circle] = self._members(circle)
        if not (appearances := len(videos & self._videos[circle])):
            return 0.0
        if circle not in self._people:
            sql = f"SELECT count(DISTINCT coalesce(person, -id)) FROM figures WHERE video {IN_LIST}"
            self._people[circle] = self._db.value(sql, listed(self._videos[circle]))
        return prior_odds(appearances, self._people[circle])

    def _circle(self, video: int) -> Circle:
        if video not in self._circles:
            ((programme, channel, path),) = self._db.rows(
                "SELECT programme, channel, path FROM videos WHERE id = ?", video
            )
            folder = bytes(as_path(path).parent).rstrip(os.sep.encode()) + os.sep.encode()
            known = [each for each in (("programme", programme), ("channel", channel)) if each[1]]
            self._circles[video] = known[0] if known else ("path", folder)
        return self._circles[video]

    def _members(self, circle: Circle) -> set[int]:
        column, value = circle
        test = "substr(path, 1, length(?1)) = ?1" if column == "path" else f"{column} = ?1"
        return set(self._db.column(f"SELECT id FROM videos WHERE {test}", value))


def prior_odds(appearances: int, people: int) -> float:
    return (
        appearances
        / math.sqrt(1 + appearances / REGULAR)
        / (STRANGERS + PER_PERSON * math.pow(people, GROWTH))
    )
