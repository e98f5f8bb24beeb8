"""Describe the walker in a clip, for search by example."""

from pathlib import Path

from index.errors import RetrieveError
from index.experts.pooling import pool
from index.records.evidence import Embedding
from index.records.spans import overlapping_pairs
from retrieval.analysis.gait.follower import passages_in
from retrieval.analysis.gait.walks import walk_of
from retrieval.media.reader import Media

MAX_CLIP_SECONDS = 120


def describe_walker(path: Path) -> Embedding:
    with Media(path) as media:
        if media.recording.seconds > MAX_CLIP_SECONDS:
            raise RetrieveError(f"{path}: a clip of a walk may last {MAX_CLIP_SECONDS} s at most. Trim it.")
    walks = list(filter(None, map(walk_of, passages_in(path))))
    if not walks:
        raise RetrieveError(
            f"{path}: no walk was found. Use a clip from a still camera, "
            "in which one person is seen from head to foot for a stride or more."
        )
    spans = [walk.span for walk in walks]
    if any(one != other for one, other in overlapping_pairs(spans, spans)):
        raise RetrieveError(f"{path}: several people walk at once. Trim or crop the clip to one.")
    return pool(each for walk in walks for each in walk.embeddings)[0]
