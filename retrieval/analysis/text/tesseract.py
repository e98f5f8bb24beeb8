"""Read the scripts that RapidOCR lacks with the Tesseract program, where it is installed."""

import csv
import logging
import os
import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from index.records.text import WIDE_GAP
from retrieval.analysis.text.ocr import Reading
from retrieval.analysis.text.strokes import Pixels

# Each script's languages. All that are installed are used, and the first is the one to recommend.
LANGUAGES = {
    "Arabic": ("ara", "fas", "urd"),
    "Armenian": ("hye",),
    "Bengali": ("ben",),
    "Cyrillic": ("rus", "ukr", "bul", "srp"),
    "Devanagari": ("hin", "mar", "nep"),
    "Georgian": ("kat",),
    "Greek": ("ell",),
    "Hangul": ("kor",),
    "Hebrew": ("heb",),
    "Tamil": ("tam",),
    "Thai": ("tha",),
    "Vietnamese": ("vie",),
}
# A line is read at each height and stretch, with all that is this far from ink to ground made white, which
# thins bold letters and parts outlined ones from the scene. Starting the program costs as much as all three.
RENDERINGS = (36, 1.0, 1.0), (48, 1.3, 0.6), (28, 1.0, 0.8)
# It is often sure of a wrong letter, so a name is read in these ways too.
CAREFUL_RENDERINGS = (48, 0.8, 1.0), (28, 1.3, 1.0), (48, 1.0, 0.6), (36, 1.6, 1.0), (28, 1.6, 0.7)
MARGIN = 12
# A line takes a tenth of a second. This is only so that a hung program can't stop a batch.
MAX_SECONDS = 60

Rendering = tuple[int, float, float]

_log = logging.getLogger(__name__)


def languages_for(script: str) -> list[str]:
    return [language for language in LANGUAGES[script] if language in _installed()]


def ask_for(script: str) -> None:
    _log.warning(
        "Some text on screen is in %s, which is read only with Tesseract. Install it and its language file "
        "(on Debian: apt install tesseract-ocr-%s), then index those videos again with --force.",
        script,
        LANGUAGES[script][0],
    )


def read_line(image: Pixels, script: str, renderings: Sequence[Rendering] = RENDERINGS) -> list[Reading]:
    """One reading for each rendering of the line in which it finds letters."""
    with TemporaryDirectory() as folder:
        pages, out = Path(folder, "line.tif"), Path(folder, "line")
        cv2.imwritemulti(str(pages), _rendered(image, renderings))
        options = "--psm 7 -c tessedit_do_invert=0 -c tessedit_create_txt=1"
        # Without this it puts a space after each syllable; with it, none in text that runs leftwards.
        options += " -c preserve_interword_spaces=1" * (script in ("Hangul", "Thai"))
        command = [str(pages), str(out), "-l", "+".join(languages_for(script)), *options.split()]
        if _run(*command, "-c", "tessedit_create_tsv=1") is None:
            _log.warning("Tesseract failed on text in %s, which is left unread. Reinstall it.", script)
            return []
        texts = out.with_suffix(".txt").read_text(encoding="utf-8").split("\f")
        with out.with_suffix(".tsv").open(encoding="utf-8") as file:
            words = [
                row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["text"]
            ]
    readings = []
    for page, text in enumerate(texts, 1):
        own = [row for row in words if int(row["page_num"]) == page and re.search(r"[^\W\d]", row["text"])]
        if own:
            sure = np.average([float(row["conf"]) for row in own], weights=[len(row["text"]) for row in own])
            # Its confidence is a mean, so it is squared to be more like that of the least sure letter.
            parts = re.split(r"\s{4,}", re.sub("[\u200e\u200f]", "", text).strip())
            readings.append(
                Reading(WIDE_GAP.join(" ".join(part.split()) for part in parts), float(sure / 100) ** 2)
            )
    return readings


def _rendered(image: Pixels, renderings: Sequence[Rendering]) -> list[Pixels]:
    """The line in dark letters on white."""
    ground = np.median(np.concatenate([image[[0, -1]], image[:, [0, -1]]], axis=None))
    ink = max(np.percentile(image, [2, 98]), key=lambda shade: abs(shade - ground))
    pages = []
    for height, stretch, white in renderings:
        size = max(1, round(image.shape[1] * stretch * height / len(image))), height
        line = cv2.resize(
            image, size, interpolation=cv2.INTER_CUBIC if height > len(image) else cv2.INTER_AREA
        )
        page = np.clip((line - ink) / (ground - ink or 1) / white, 0, 1) * 255
        pages.append(np.pad(page.astype(np.uint8), MARGIN, constant_values=255))
    return pages


@cache
def _installed() -> list[str]:
    return (_run("--list-langs") or "").splitlines()[1:]


def _run(*arguments: str) -> str | None:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            capture_output=True,
            text=True,
            check=True,
            timeout=MAX_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
