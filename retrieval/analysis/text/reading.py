"""Read one line with whichever recogniser knows its script."""

import re

from rapidfuzz import fuzz

from index.records.names import plain_words
from retrieval.analysis.text import ocr, tesseract
from retrieval.analysis.text.ocr import Reading, most_certain
from retrieval.analysis.text.scripts import OWN, script_chances
from retrieval.analysis.text.strokes import Pixels
from retrieval.analysis.text.voting import vote
from retrieval.names.wording import may_be_name

# Every line is first read with its letters squeezed to this share of their width, which is cheaper.
STRETCH = 0.7
# A name is read again at these widths until one reading is certain.
CAREFUL_STRETCHES, CERTAIN = (1.0, 1.3), 0.95
# Narrow type loses its spaces when squeezed, so a line this unsure and this few heights long is read again.
SQUEEZED, SHORT_LINE = 0.9, 10
# A reading below this is half guessed.
LEGIBLE = 0.6
# Another script is tried from the first probability. From the second, RapidOCR's reading is nonsense.
POSSIBLE, PLAIN = 0.2, 0.9
# From this probability the user is asked to install a reader, which junk must not bring about.
EVIDENT = 0.99
# Vietnamese is RapidOCR's reading with more marks, so the two must be this alike (0..100) without them.
SAME_LETTERS = 75


def read(image: Pixels) -> Reading:
    first = ocr.read_line(image, STRETCH)
    return _in_other_script(image, first) or _with_care(image, first)


def read_wider(wide: Pixels, reading: Reading) -> Reading:
    """The line with what lies beyond its ends, if that proves to be more of it."""
    longer = ocr.read_line(wide, STRETCH)
    # One more character is as often the edge of a backing.
    runs_on = re.fullmatch(rf"[^\W\d]*{re.escape(reading.text[1:-1])}[^\W\d]*", longer.text)
    is_better = runs_on and len(longer.text) > len(reading.text) + 1 and longer.certainty >= CERTAIN
    return longer if is_better else reading


def _in_other_script(image: Pixels, first: Reading) -> Reading | None:
    assert first.shapes is not None
    chances = script_chances(first.shapes)
    own, found = chances.pop(OWN), []
    # Clocks and scores are in no script, and a sure reading needs a plain reason to be doubted.
    if 1 - own < (PLAIN if first.certainty >= CERTAIN or _is_figures(first.text) else POSSIBLE):
        return None
    for script in (script for script, chance in chances.items() if chance >= POSSIBLE * (1 - own)):
        if not tesseract.languages_for(script):
            if chances[script] >= EVIDENT:
                tesseract.ask_for(script)
                return None if script == "Vietnamese" else Reading("", 0.0)
        elif chances[script] >= POSSIBLE / 2:
            other = _by_tesseract(image, script)
            if script == "Vietnamese":
                found += [other] * _adds_marks(other, first)
            elif chances[script] >= PLAIN or _is_likelier(other, chances[script], first, own):
                found.append(other)
            if other in found and other.certainty >= LEGIBLE:
                break
    return max(found, key=lambda reading: reading.certainty, default=None)


def _by_tesseract(image: Pixels, script: str) -> Reading:
    readings = tesseract.read_line(image, script)
    if not any(may_be_name(reading.text) for reading in readings):
        return most_certain(readings)
    return vote(readings + tesseract.read_line(image, script, tesseract.CAREFUL_RENDERINGS), script)


def _is_figures(text: str) -> bool:
    return sum(map(str.isdigit, text)) > max(2, len(text) / 2)


def _is_likelier(other: Reading, chance: float, first: Reading, own: float) -> bool:
    """RapidOCR is seldom unsure of its own scripts, so its doubt counts for more."""
    is_writing = other.certainty >= LEGIBLE and sum(map(str.isalpha, other.text)) > max(
        2, len(other.text) / 2
    )
    return is_writing and other.certainty * chance > first.certainty**3 * own


def _adds_marks(other: Reading, first: Reading) -> bool:
    letters = ("".join(plain_words(reading.text)) for reading in (first, other))
    return not other.text.isascii() and other.certainty >= LEGIBLE and fuzz.ratio(*letters) >= SAME_LETTERS


def _with_care(image: Pixels, first: Reading) -> Reading:
    readings = [first]
    for stretch in CAREFUL_STRETCHES:
        last = readings[-1]
        is_short = image.shape[1] <= SHORT_LINE * len(image) and sum(map(str.isalpha, last.text)) > 2
        is_illegible = last is first and is_short and last.certainty < SQUEEZED
        if is_illegible or (last.certainty < CERTAIN and may_be_name(last.text)):
            readings.append(ocr.read_line(image, stretch))
    return most_certain(readings)
