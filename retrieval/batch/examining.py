"""The work that is done for each file, on this machine or another."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from retrieval.options import Options

if TYPE_CHECKING:
    from index.records.evidence import Evidence
    from index.records.programme import Programme


def examine(path: Path, options: Options, progress: Callable[[float], None]) -> tuple[Evidence, Programme]:
    # Imported here, to keep the models out of the process that writes the library.
    from index.storage.serialisation import as_stored
    from retrieval.analysis.pipeline import analyse
    from retrieval.association import associate

    evidence = as_stored(analyse(path, options, progress))
    return evidence, associate(evidence)
