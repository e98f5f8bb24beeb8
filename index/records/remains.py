"""What `forget` answers with."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from index.records.answers import Person


@dataclass(frozen=True)
class Remains:
    """What is still in the library, and may or may not be someone who was just forgotten."""

    # Those with a similar face, voice or name.
    people: tuple[Person, ...]
    # Their surname where it seems to mean someone else, and words like it, each with its videos.
    words: Mapping[str, tuple[Path, ...]]
