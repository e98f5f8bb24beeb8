"""One video's evidence, programme and hits together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from index.records.answers import Hit, Video

if TYPE_CHECKING:
    from index.records.evidence import Evidence
    from index.records.programme import Programme


@dataclass(frozen=True)
class Analysis:
    """All that is stored about a video. `Hit.figure` is a position in the programme's figures."""

    video: Video
    evidence: Evidence
    programme: Programme
    hits: list[Hit]
