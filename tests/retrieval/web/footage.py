"""Real files with made-up analyses, for the tests that play something."""

from dataclasses import replace

import numpy as np

from index.storage.videos import File
from index.upkeep.storing import store
from retrieval.batch.recipe import stamp_of
from tests.made_up import SHOT_SECONDS, analysis, part
from tests.retrieval.media.recordings import Track, record

# At 10 s and at 14 s.
SAID = ["Good evening", "The harbour is closed"]
# The time that the picture shows by its brightness, and the mark's place as a share of the picture.
LOOK = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.drawImage(document.querySelector("video"), 0, 0, 1, 1);
  const mark = document.querySelector(".marks .box");
  return [canvas.getImageData(0, 0, 1, 1).data[1] / 10, mark.offsetLeft / mark.offsetParent.offsetWidth];
}"""
FORMATS = {
    ".mp4": {},
    ".ts": {"codec": "mpeg2video", "tracks": [Track(codec="mp2")], "start": 100},
    ".mxf": {"codec": "mpeg2video", "tracks": [Track(codec="pcm_s16le")]},
}


def ramp(time, width, height):
    """A picture whose brightness tells the time."""
    return np.full((height, width, 3), round(10 * time), np.uint8)


def shelve(library, path, *others, **recording):
    """Two shots. In the second, Ann Lee's face crosses the picture from x = 0.1 to 0.7."""
    record(path, 2 * SHOT_SECONDS, draw=ramp, **FORMATS[path.suffix])
    cast = [part("bob", maybe="Bob Stone"), part("ann", "Ann Lee", says=SAID), *others]
    evidence, programme = analysis("take", cast, **recording)
    still, ann, *rest = evidence.tracks
    boxes = np.array([[0.1, 0.2, 0.2, 0.3], [0.7, 0.2, 0.2, 0.3]], np.float32)
    moving = replace(ann, times=np.array([ann.span.start, ann.span.end], np.float32), boxes=boxes)
    file = File(path, stamp_of(path)[1], f"content of {path.name!a}")
    with library._writing(create=True) as db:
        return store(db, file, "{}", replace(evidence, tracks=(still, moving, *rest)), programme)
