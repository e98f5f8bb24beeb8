"""A video with what was found drawn over it, to see what the analysis saw."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import cv2
import font_source_sans_pro
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.special import expit

from index.records.analysis import Analysis
from index.records.answers import Role
from index.records.evidence import Track
from index.records.spans import Span, union
from retrieval.association.lips import motion_log_odds, synchrony_log_odds
from retrieval.exports.documents.owners import track_owners
from retrieval.exports.lines import hit_label
from retrieval.media.encoding.excerpts import Excerpt, write_excerpts
from retrieval.media.frame import Frame

Colour = tuple[int, int, int]

# Red, green and blue, from the Okabe-Ito palette, which colour-blind viewers can tell apart.
COLOURS: dict[Role, Colour] = {
    Role.SPEAKING: (0, 158, 115),
    Role.SILENT: (0, 114, 178),
    Role.OFFSCREEN: (213, 94, 0),
}
GREY: Colour = (120, 120, 120)
# Lips are judged over this long: enough to tell, and short enough to follow a change of speaker.
WINDOW_SECONDS = 2.0
# The size of the text as a share of the picture's height, and the least that can be read.
TEXT_SHARE, MIN_TEXT_PIXELS = 1 / 28, 13
# Times are stored rounded, so a frame is looked up just after its start.
NUDGE_SECONDS = 0.002
# The copy is for watching, not for editing.
CRF = 23


def write_overlay(analysis: Analysis, path: Path, progress: Callable[[float], None] | None) -> None:
    whole = Excerpt(analysis.video, Span(0, analysis.video.seconds))
    write_excerpts(path, [whole], crf=CRF, draw=_Overlay(analysis).draw, progress=progress)


class _During:
    """Which of many spans hold a moment."""

    def __init__(self, spans: list[Span]) -> None:
        self._starts, self._ends = np.array([(span.start, span.end) for span in spans]).reshape(-1, 2).T

    def __call__(self, time: float) -> list[int]:
        return [int(n) for n in np.flatnonzero((self._starts <= time) & (time < self._ends))]


class _Overlay:
    def __init__(self, analysis: Analysis) -> None:
        self._tracks, self._hits = analysis.evidence.tracks, analysis.hits
        self._speech = union(turn.span for turn in analysis.evidence.turns)
        self._tracks_at, self._hits_at, self._speech_at = (
            _During(spans)
            for spans in ([t.span for t in self._tracks], [h.span for h in self._hits], self._speech)
        )
        self._lags = analysis.programme.lags.tracks
        self._owners = track_owners(analysis)

    def draw(self, frame: Frame) -> Frame:
        time = frame.time + NUDGE_SECONDS
        canvas = _Canvas(frame)
        hits = [self._hits[n] for n in self._hits_at(time)]
        seen = {hit.face_figure: hit for hit in hits if hit.role is not Role.OFFSCREEN}
        # Faces of nobody go underneath.
        for number in sorted(self._tracks_at(time), key=self._owners.__contains__):
            track = self._tracks[number]
            owner = self._owners.get(number)
            now = seen.get(owner.face_figure) if owner else None
            label, role = hit_label(now or owner) if owner else "", now.role if now else None
            state = " · ".join(filter(None, (role, self._score(track, self._lags[number], time))))
            canvas.face(track, label, state, COLOURS[role] if role else GREY)
        if unseen := dict.fromkeys(hit_label(hit) for hit in hits if hit.role is Role.OFFSCREEN):
            canvas.tag(f"offscreen: {', '.join(unseen)}", 0, 0, COLOURS[Role.OFFSCREEN])
        return canvas.frame()

    def _score(self, track: Track, lag: int, time: float) -> str:
        for number in self._speech_at(time):
            window = Span(time - WINDOW_SECONDS / 2, time + WINDOW_SECONDS / 2).within(self._speech[number])
            return f"{expit(synchrony_log_odds(track, lag, window) + motion_log_odds(track, window)):.2f}"
        return ""


class _Canvas:
    def __init__(self, frame: Frame) -> None:
        self._source = frame
        self._image = frame.colour(frame.width, frame.height)
        self._text = max(MIN_TEXT_PIXELS, round(min(frame.width, frame.height) * TEXT_SHARE))

    def face(self, track: Track, label: str, state: str, colour: Colour) -> None:
        box, width, height = track.box_at(self._source.time), self._source.width, self._source.height
        left, right = round(box.x * width), round(box.right * width)
        top, bottom = round(box.y * height), round(box.bottom * height)
        cv2.rectangle(
            self._image, (left, top), (right, bottom), colour[::-1], self._text // 6 if label else 1
        )
        if label:
            self.tag(label, left, top - len(_lettering(label, self._text, colour)), colour)
        if state:
            self.tag(state, left, bottom, colour)

    def tag(self, text: str, left: int, top: int, colour: Colour) -> None:
        """Moved as far as it takes to stay in the picture."""
        height, width = self._image.shape[:2]
        patch = _lettering(text, self._text, colour)[:height, :width]
        top, left = max(0, min(top, height - len(patch))), max(0, min(left, width - patch.shape[1]))
        self._image[top : top + len(patch), left : left + patch.shape[1]] = patch

    def frame(self) -> Frame:
        return Frame.from_image(self._image, self._source.time)


@lru_cache(maxsize=1024)
def _lettering(text: str, size: int, colour: Colour) -> np.ndarray:
    """White text on a coloured ground, as a BGR image."""
    font = ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansProSemibold"], size)
    margin = size // 4
    image = Image.new("RGB", (round(font.getlength(text)) + 2 * margin, size + 2 * margin), colour)
    ImageDraw.Draw(image).text((margin, image.height / 2), text, "white", font, "lm")
    return np.asarray(image)[..., ::-1]
