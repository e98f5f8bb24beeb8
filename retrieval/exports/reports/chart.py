"""A report as a bar chart."""

import heapq
import io
import textwrap
import warnings
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from index.records.reports import Report
from retrieval.exports.lines import one_line
from retrieval.exports.reports.wording import UNKNOWN, shares_note, title_of

# As many bars as fit on a printed page, and the characters that a part of a label may have.
MOST_BARS, LONGEST_LABEL = 40, 40
# The colours of the roles in the other exports.
ON_SCREEN, OFF_SCREEN, SEEN = "#00795a", "#d55e00", "#0072b2"
_FONT = "DejaVu Sans"

Row = dict[str, Any]


def chart_bytes(report: Report, kind: str) -> bytes:
    """`kind` is png or svg. The text of an SVG is left to the browser, which has fonts for every script."""
    speaking, screen = report.columns["speaking_seconds"], report.columns["screen_seconds"]
    longest = sorted(heapq.nlargest(MOST_BARS, range(len(report)), key=lambda n: (speaking[n], screen[n])))
    rows = [{field: column[n] for field, column in report.columns.items()} for n in longest]
    cut = (
        [f"The {MOST_BARS} rows with most speaking time, of {len(report):,}."]
        if len(rows) < len(report)
        else []
    )
    notes = one_line(" ".join([*(f"{each}." for each in report.filters), *cut, shares_note(report)]))
    labels, headings, places = _laid_out(report, rows)
    settings: Any = {
        "font.family": _fonts_for("".join([*labels, notes, *report.by])),
        "font.size": 9,
        "text.parse_math": False,
        "svg.fonttype": "none",
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings(), io.BytesIO() as file:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((11, 1.9 + 0.26 * len(labels)), layout="constrained")
        # The page has its own title.
        if kind == "png":
            figure.suptitle(one_line(title_of(report)), fontsize=13, fontweight="bold")
        figure.supxlabel(textwrap.fill(notes, 150), fontsize=9, color="#555")
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        left.set_yticks(range(len(labels)), labels)
        left.set_ylim(len(labels) - 0.4, -0.6)
        ticks = left.get_yticklabels()
        for place in headings:
            ticks[place].set_fontweight("bold")
            for axes in (left, right):
                axes.axhspan(place - 0.4, place + 0.4, color="#f0f0f0", zorder=0)
        _draw(left, right, rows, places)
        figure.savefig(file, format=kind, dpi=150)
        return file.getvalue()


def _laid_out(report: Report, rows: list[Row]) -> tuple[list[str], list[int], list[int]]:
    """Each line's label, the lines that head rows whose shares make one whole, and each row's line."""
    labels: list[str] = []
    headings, places = [], []
    own = [field for field in report.by if field not in report.shares_within]
    for _, group in groupby(rows, key=lambda row: [row[field] for field in report.shares_within]):
        for number, row in enumerate(group):
            if report.shares_within and not number:
                headings.append(len(labels))
                labels.append(_label(row, report.shares_within))
            places.append(len(labels))
            labels.append(_label(row, own))
    return labels, headings, places


def _draw(left: Axes, right: Axes, rows: list[Row], places: list[int]) -> None:
    most = max(max(row["speaking_seconds"], row["screen_seconds"]) for row in rows)
    unit, size = ("hours", 3600) if most > 3 * 3600 else ("minutes", 60) if most > 3 * 60 else ("seconds", 1)
    seen, on, off = (
        [row[f"{field}_seconds"] / size for row in rows]
        for field in ("screen", "onscreen_speaking", "offscreen_speaking")
    )
    left.barh(places, on, color=ON_SCREEN, label="on screen")
    speaking = left.barh(places, off, left=on, color=OFF_SCREEN, label="off screen")
    screen = right.barh(places, seen, color=SEEN)
    left.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderaxespad=0, handlelength=1
    )
    # The margin is room for the shares.
    left.set_xlim(0, 1.2 * max(most, 1) / size)
    for axes, bars, what in ((left, speaking, "speaking"), (right, screen, "screen")):
        axes.bar_label(bars, [f"{row[f'{what}_share']:.1%}" for row in rows], padding=3, fontsize=8)
        axes.set_title(f"{what.title()} time", loc="left", fontweight="bold")
        axes.set_xlabel(unit)
        axes.set_axisbelow(True)
        axes.grid(axis="x", color="#e4e4e4")
        axes.tick_params(length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)


def _label(row: Row, fields: Sequence[str]) -> str:
    """The id tells namesakes apart, and stands in where no font has a name's letters."""
    parts = {field: row[field] or UNKNOWN for field in fields}
    if "video" in parts:
        parts["video"] = Path(parts["video"]).name
    parts = {f: p if len(p) <= LONGEST_LABEL else f"{p[: LONGEST_LABEL - 1]}…" for f, p in parts.items()}
    if "person" in parts:
        parts["person"] = f"{(row['name'] or 'Unnamed')[:LONGEST_LABEL]} ({row['person']})"
    return one_line(" · ".join(parts.values()))


def _fonts_for(text: str) -> list[str]:
    """Matplotlib's own, and installed fonts that have the letters that it lacks."""
    fonts, missing = [], set(map(ord, text))
    installed = {each.name for each in font_manager.fontManager.ttflist}
    for name in sorted(installed, key=lambda name: (name != _FONT, "Sans" not in name, name)):
        if missing and "Last Resort" not in name:
            font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[name])))
            if found := missing & font.get_charmap().keys():
                fonts.append(name)
                missing -= found
    return [*fonts, "sans-serif"]
