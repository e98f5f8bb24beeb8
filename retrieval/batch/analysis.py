"""The work that is done for each file, on this machine or another."""

from collections.abc import Callable
from pathlib import Path

from index.evidence import Evidence
from index.programme import Programme
from retrieval.association import associate
from retrieval.options import Options
from retrieval.pipeline import analyse


def examine(path: Path, options: Options, progress: Callable[[float], None]) -> tuple[Evidence, Programme]:
    evidence = analyse(path, options, progress)
    return evidence, associate(evidence)
