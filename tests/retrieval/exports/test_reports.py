import base64
import csv
import json
import re
from xml.etree import ElementTree

import openpyxl
import pytest
from PIL import Image

from tests.made_up import part

CHANNEL = "=cmd|'/c calc'!A1"


@pytest.fixture
def report_as(library, tmp_path):
    def export(suffix):
        library.export_report(library.report("person,channel,programme"), path := tmp_path / f"out{suffix}")
        return path

    return export


def test_json_and_csv_have_the_reports_rows(library, report_as):
    rows = library.report("person,channel,programme").rows()
    assert json.loads(report_as(".json").read_bytes()) == rows
    first, *others = csv.DictReader(report_as(".csv").read_text("utf-8-sig").splitlines())
    assert (list(first), len(others)) == (list(rows[0]), 2)
    assert (first["name"], first["channel"], first["speaking_seconds"]) == (
        "Zoë O'Neil",
        f"'{CHANNEL}",
        "20.0",
    )


def test_a_workbook_has_numbers_as_numbers_and_no_formula(report_as):
    book = openpyxl.load_workbook(report_as(".xlsx"))
    first = dict(zip(*list(book["Report"].values)[:2], strict=True))
    assert (first["Channel"], first["Speaking time (s)"]) == (CHANNEL, 20)
    assert first["Speaking share"] == pytest.approx(2 / 3, abs=1e-6)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_a_chart_is_drawn_whatever_the_names(library, report_as):
    library.add("odd", part("x", r"$\frac{$ 王小明"))
    colours = Image.open(report_as(".png")).convert("RGB").getcolors(2**16)
    assert {(0, 0x79, 0x5A), (0xD5, 0x5E, 0)} <= {colour for count, colour in colours if count > 1000}


def test_the_page_holds_its_chart_and_keeps_markup_as_text(report_as):
    page = report_as(".html").read_text("utf-8")
    (chart,) = re.findall('(?:src|href)="([^"]*)"', page)
    drawing = ElementTree.fromstring(base64.b64decode(chart.removeprefix("data:image/svg+xml;base64,")))
    assert any("Zoë O'Neil (p1)" in text for text in drawing.itertext())
    assert "<script" not in page and "&lt;script" in page
    assert "<td>Total</td>" in page
