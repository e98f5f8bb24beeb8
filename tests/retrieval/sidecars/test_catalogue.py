from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval import Broadcast, RetrieveError
from retrieval.sidecars.catalogues.catalogue import Catalogue, from_name, from_tags
from retrieval.sidecars.catalogues.dates import DateReader


def read_dates(*cells):
    reader = DateReader(Path("list.csv"), dict(enumerate(cells, 2)))
    return [reader.read(line) for line in range(2, 2 + len(cells))]


@given(
    st.dates(date(1970, 1, 1), date(2024, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%A, %B %d, %Y"]),
    st.sampled_from(["", " 18:30", " 6:30:00 PM", "T23:00:00-05:00"]),
)
def test_a_column_of_dates_is_read_in_whichever_way_it_is_written(day, form, time):
    days = [day, date(2019, 3, 25)]
    assert read_dates(*(each.strftime(form) + time for each in days)) == days


def test_blanks_and_day_counts_are_read():
    assert read_dates("", "N/A", "43529", "5th March 2019") == [
        None,
        None,
        date(2019, 3, 5),
        date(2019, 3, 5),
    ]


@pytest.mark.parametrize("others", [(), ("25/03/2019", "03/25/2019"), ("2019-03-25",)])
def test_an_ambiguous_day_and_month_is_not_guessed(others):
    with pytest.raises(RetrieveError, match=r"line 2: '05/03/2019' could be 2019-03-05 or 2019-05-03"):
        read_dates("05/03/2019", *others)


@given(st.text(max_size=12) | st.from_regex(r"[0-9]{1,5}[-/][0-9a-z]{1,4}[-/][0-9]{1,5}", fullmatch=True))
def test_any_cell_gives_a_date_or_a_message(cell):
    try:
        assert isinstance(read_dates(cell)[0], date | None)
    except RetrieveError as error:
        assert "YYYY-MM-DD" in str(error)


def test_a_row_is_matched_by_the_end_of_its_path(tmp_path):
    rows = "Holdings\n\nFile name;Station\nD:\\tv\\2019\\News.mp4;One\n2020/news.mp4;Two\nlate show;Three\n"
    (tmp_path / "list.csv").write_text(rows, encoding="utf-16")
    catalogue = Catalogue(tmp_path / "list.csv")
    found = [
        catalogue.of(Path("/mnt", name)) for name in ("2019/news.mp4", "2020/news.mp4", "x/Late Show.ts")
    ]
    assert [broadcast.channel for broadcast in found] == ["One", "Two", "Three"]
    assert catalogue.of(Path("/mnt/2021/news.mp4")) is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [("file,channel\na.mp4,One\na.mp4,Two\n", "line 3"), ("file,when\na.mp4,1\n", "date")],
)
def test_a_catalogue_that_cannot_be_meant_is_refused(tmp_path, rows, message):
    (tmp_path / "list.csv").write_text(rows)
    with pytest.raises(RetrieveError, match=message):
        Catalogue(tmp_path / "list.csv")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("news_2019-03-05.mp4", Broadcast(date(2019, 3, 5))),
        ("news 201903051800.ts", Broadcast(date(2019, 3, 5))),
        ("news 25.03.2019.mp4", Broadcast(date(2019, 3, 25))),
        ("CNNW_20190305_230000_The_Lead.mp4", Broadcast(date(2019, 3, 5), "CNNW", "The Lead")),
        ("news 05.03.2019.mp4", Broadcast()),
        ("2019-03-05 repeat of 2018-01-01.mp4", Broadcast()),
        ("tape9201903051.mp4", Broadcast()),
    ],
)
def test_only_an_unambiguous_file_name_gives_a_date(name, expected):
    assert from_name(Path(name)) == expected


def test_tags_about_the_encoding_are_not_taken_for_the_broadcast():
    assert from_tags({"creation_time": "2024-01-01T10:00:00Z", "service_name": "Service01"}) == Broadcast()
    assert from_tags({"DATE": "2019-03-05", "show": "Today"}) == Broadcast(date(2019, 3, 5), None, "Today")
