"""Fit the weights that choose among Tesseract's readings of a name, on names drawn over real pictures.

    python -m training.voting FOOTAGE_FOLDER

The footage should show no text. Fit the caption judge first, since its opinion is one of the features.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from index.records.mentions import NAMING_CONFIDENCE
from retrieval.analysis.text import tesseract, voting
from retrieval.analysis.text.ocr import Reading
from retrieval.names.judge import shipped
from retrieval.names.spelling import mend
from training.captions import forgetful
from training.scripts import drawn, grounds_in
from training.writing.corpus import LAYOUTS
from training.writing.fonts import fonts_for
from training.writing.sources import LANGUAGES
from training.writing.writer import Writer

CODES, EACH = ("ko", "ru", "hi", "th", "he", "ar", "el", "vi"), 80


class Example(NamedTuple):
    name: str
    script: str
    font: str
    readings: list[Reading]


def examples(footage: Path) -> Iterator[Example]:
    dice, grounds = Random(0), list(grounds_in(footage))
    renderings = *tesseract.RENDERINGS, *tesseract.CAREFUL_RENDERINGS
    for code in CODES * EACH:
        name, font = Writer(code, LAYOUTS, dice, [], []).name(), dice.choice(fonts_for(code))
        line, script = drawn(name, font, dice.choice(grounds), dice), LANGUAGES[code].script
        family = Path(font).stem.partition("-")[0]
        yield Example(name, script, family, tesseract.read_line(line, script, renderings))


def fit(found: Sequence[Example]) -> None:
    judge = replace(shipped(), look_up=forgetful)
    rows = [
        (n, each.font, name.casefold() == mend(each.name).casefold(), features)
        for n, each in enumerate(found)
        for name, _, features in voting.rivals(each.readings, each.script, judge)
    ]
    lines, fonts, right, features = map(np.array, zip(*rows, strict=True))
    columns, model = DictVectorizer(sparse=False), LogisticRegression(fit_intercept=False, max_iter=1000)
    table = columns.fit_transform(features)
    chances = cross_val_predict(model, table, right, groups=fonts, cv=GroupKFold(5), method="predict_proba")
    chosen = [max(np.flatnonzero(lines == n), key=lambda row: chances[row, 1]) for n in set(lines)]
    given = chances[chosen, 1] >= NAMING_CONFIDENCE
    for what, some in (("likely enough to give", given), ("too doubtful", ~given)):
        exact = right[chosen][some].sum()
        print(f"Of {len(found)} names in fonts held out, {some.sum()} are {what}; {exact} of those are exact")
    weights = zip(columns.feature_names_, model.fit(table, right).coef_[0].round(3).tolist(), strict=True)
    voting.RECORD.write_text(json.dumps(dict(weights), indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    fit(list(examples(parser.parse_args().footage)))
