"""What a report's title, headings and cells say to a reader."""

from collections.abc import Iterator
from typing import Any

from index.records.reports import DEFINITION, SECONDS, SHARES, Report
from index.records.timecode import clock

UNKNOWN, UNNAMED = "(unknown)", "(unnamed)"
# In the order in which they are shown.
MEASURE_HEADINGS = {
    "speaking_seconds": "Speaking time",
    "speaking_share": "Speaking share",
    "onscreen_speaking_seconds": "Speaking on screen",
    "offscreen_speaking_seconds": "Speaking off screen",
    "screen_seconds": "Screen time",
    "screen_share": "Screen share",
    "broadcasts": "Broadcasts",
}


def title_of(report: Report) -> str:
    return f"Speaking time and screen time by {_listed(report.by)}"


def headings_of(report: Report) -> dict[str, str]:
    """For each field that has something to show."""
    groups = (field for field in report.columns if field not in MEASURE_HEADINGS)
    shown = (field for field in groups if field != "authority" or any(report.columns[field]))
    return {field: field[0].upper() + field[1:] for field in shown} | MEASURE_HEADINGS


def notes_of(report: Report) -> Iterator[str]:
    yield DEFINITION
    yield shares_note(report)
    yield "A repeat counts as a broadcast of its own."
    if report.fleeting:
        yield f"Fleeting people with no name, who are left out: {report.fleeting:,}."


def shares_note(report: Report) -> str:
    whole = f"the same {_listed(report.shares_within)}" if report.shares_within else "all rows"
    return f"A share is of the time in {whole}."


def shown_rows(report: Report, limit: int) -> Iterator[dict[str, object]]:
    """By heading, and last the total."""
    headings = headings_of(report)
    for row in report.rows(limit):
        yield {heading: _cell(field, row[field]) for field, heading in headings.items()}
    total = {field: clock(seconds) for field, seconds in report.total.items()} | {report.by[0]: "Total"}
    yield {heading: total.get(field, "") for field, heading in headings.items()}


def _cell(field: str, value: Any) -> str:
    if value is None:
        return {"name": UNNAMED, "authority": ""}.get(field, UNKNOWN)
    return clock(value) if field in SECONDS else f"{value:.1%}" if field in SHARES else str(value)


def _listed(fields: tuple[str, ...]) -> str:
    return " and ".join(filter(None, (", ".join(fields[:-1]), fields[-1])))
