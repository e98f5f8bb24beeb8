"""A report as an Excel workbook."""

from pathlib import Path

import xlsxwriter

from index.errors import RetrieveError
from index.records.reports import SECONDS, SHARES, Report
from retrieval.exports.lines import one_line
from retrieval.exports.reports.wording import MEASURE_HEADINGS, headings_of, notes_of, title_of

# Excel's limit, less the heading.
MOST_ROWS = 1_048_575
# Widths in characters, judged from so many rows.
NARROWEST, WIDEST, ROWS_MEASURED = 12, 50, 1000


def write_workbook(report: Report, path: Path) -> None:
    """The rows alone are on the first sheet, so that they can be sorted and summed."""
    if len(report) > MOST_ROWS:
        raise RetrieveError(f"A sheet holds {MOST_ROWS:,} rows, not {len(report):,}. Export .csv instead.")
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Report"), book.add_format({"bold": True, "text_wrap": True})
        formats = dict.fromkeys(SECONDS, "#,##0.00") | dict.fromkeys(SHARES, "0.0%")
        headings = headings_of(report)
        for place, (field, heading) in enumerate(headings.items()):
            cells = report.columns[field]
            width = max(NARROWEST, *(len(str(cell)) + 2 for cell in cells[:ROWS_MEASURED]))
            sheet.set_column(place, place, min(width, WIDEST))
            sheet.write_string(0, place, one_line(heading) + (" (s)" if field in SECONDS else ""), bold)
            number = book.add_format({"num_format": formats.get(field, "0")})
            for row, cell in enumerate(cells, 1):
                if field in MEASURE_HEADINGS:
                    sheet.write_number(row, place, cell, number)
                elif cell:
                    sheet.write_string(row, place, one_line(cell))
        sheet.set_row(0, 32)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(report), len(headings) - 1)

        about = book.add_worksheet("About")
        about.set_column(0, 0, 2 * WIDEST, book.add_format({"text_wrap": True}))
        totals = [
            f"{MEASURE_HEADINGS[field]} in all: {total:,.2f} s" for field, total in report.total.items()
        ]
        for row, line in enumerate((title_of(report), *report.filters, *totals, *notes_of(report))):
            about.write_string(row, 0, one_line(line), None if row else bold)
