"""Screen time and speaking time, added up in groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

DEFINITION = (
    "Speaking time is the length of the hits in which someone is speaking or offscreen. It includes their "
    "pauses of under 2 s. Screen time is the length of the hits in which they are speaking or silent."
)
# The fields that every row has after those of its groups.
SECONDS = ("screen_seconds", "speaking_seconds", "onscreen_speaking_seconds", "offscreen_speaking_seconds")
SHARES = ("screen_share", "speaking_share")
MEASURES = (*SECONDS, *SHARES, "broadcasts")


def shown_seconds(milliseconds: Any) -> Any:
    """Of a whole number or an array of them, to a hundredth. Floats would round a half either way."""
    return (milliseconds + 5) // 10 / 100


@dataclass(frozen=True)
class Report:
    # The fields that name a row's groups. A person has `name` and `authority` too.
    by: tuple[str, ...]
    # Those of them within which the shares add up to 1. With none, all rows do.
    shares_within: tuple[str, ...]
    # Each field's value in every row. A large archive has too many rows to make a record of each.
    columns: Mapping[str, Sequence[Any]]
    # The seconds of all rows, also of those that a limit cuts off.
    total: Mapping[str, float]
    # What was asked for, in words.
    filters: tuple[str, ...] = ()
    # How many fleeting people were left out.
    fleeting: int = 0
    # The entries of the table of people that are nobody in the library.
    unmatched: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns["broadcasts"])

    def rows(self, limit: int | None = None) -> list[dict[str, Any]]:
        columns = (column[:limit] for column in self.columns.values())
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*columns, strict=True)]
