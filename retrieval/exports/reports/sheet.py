"""A report as one HTML page: its chart, its table and what the figures mean."""

from index.records.reports import Report
from retrieval.exports.page import image, page, text
from retrieval.exports.reports.chart import chart_bytes
from retrieval.exports.reports.wording import MEASURE_HEADINGS, notes_of, shown_rows, title_of

# A browser lays out this many rows in a few seconds.
MOST_ROWS = 10_000
_STYLE = (
    """:root { color-scheme: light }
body { max-width: 78rem }
img { width: 100%; margin: 1rem 0 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th { position: sticky; top: 0; background: white; vertical-align: bottom }
th, td { padding: .25em .6em; border-bottom: 1px solid #ddd; text-align: left }
td { white-space: nowrap }
tbody tr:last-child { font-weight: bold }
"""
    + f"tr > :nth-last-child(-n + {len(MEASURE_HEADINGS)}) {{ text-align: right }}\n"
)


def report_page(report: Report) -> str:
    rows = list(shown_rows(report, MOST_ROWS))
    head = "".join(f"<th>{text(heading)}</th>" for heading in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{text(cell)}</td>' for cell in row.values())}</tr>\n" for row in rows)
    notes = [" · ".join(report.filters), " ".join(notes_of(report))]
    if len(report) > MOST_ROWS:
        notes.append(
            f"The table has the first {MOST_ROWS:,} of {len(report):,} rows. A workbook has them all."
        )
    return page(
        title_of(report),
        _STYLE,
        "".join(f"<p>{text(note)}</p>\n" for note in notes if note)
        + image(chart_bytes(report, "svg"), "svg+xml", "A bar chart of the table")
        + f"\n<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>\n",
    )
