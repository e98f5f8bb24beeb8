"""Real files with made-up analyses, for the tests that play something."""

from dataclasses import replace

import numpy as np

from index.storage.videos import File
from index.upkeep.storing import store
from retrieval.batch.recipe import stamp_of
from tests.made_up import SHOT_SECONDS, analysis, part
from tests.retrieval.media.recordings import Track, record

FORMATS = {
    ".mp4": {},
    ".ts": {"codec": "mpeg2video", "tracks": [Track(codec="mp2")], "start": 100},
    ".mxf": {"codec": "mpeg2video", "tracks": [Track(codec="pcm_s16le")]},
}


def ramp(time, width, height):
    """A picture whose brightness tells the time."""
    return np.full((height, width, 3), round(10 * time), np.uint8)


def shelve(library, path):
    """Two shots. In the second, Ann Lee's face crosses the picture from x = 0.1 to 0.7."""
    record(path, 2 * SHOT_SECONDS, draw=ramp, **FORMATS[path.suffix])
    evidence, programme = analysis("take", [part("bob"), part("ann", "Ann Lee")])
    still, ann = evidence.tracks
    boxes = np.array([[0.1, 0.2, 0.2, 0.3], [0.7, 0.2, 0.2, 0.3]], np.float32)
    moving = replace(ann, times=np.array([ann.span.start, ann.span.end], np.float32), boxes=boxes)
    file = File(path, stamp_of(path)[1], f"content of {path.name!a}")
    with library._writing(create=True) as db:
        return store(db, file, "{}", replace(evidence, tracks=(still, moving)), programme)
