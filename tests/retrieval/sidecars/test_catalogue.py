from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval import Broadcast, RetrieveError
from retrieval.sidecars.catalogues.catalogue import read_catalogue
from retrieval.sidecars.catalogues.dates import DateReader
from retrieval.sidecars.catalogues.people import PersonRow, read_people
from retrieval.sidecars.catalogues.recorders import from_folders, from_name, from_tags


def read_dates(*cells):
    reader = DateReader(Path("list.csv"), dict(enumerate(cells, 2)))
    return [reader.read(line) for line in range(2, 2 + len(cells))]


@given(
    st.dates(date(1970, 1, 1), date(2024, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%A, %B %d, %Y"]),
    st.sampled_from(["", " 18:30", " 6:30:00 PM", "T23:00:00-05:00"]),
)
def test_a_column_of_dates_is_read_in_whichever_way_it_is_written(day, form, time):
    days = [day, date(2019, 3, 31)]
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


@pytest.mark.parametrize("cell", ["19-03-05", "19/03/05", "19.03.05"])
def test_two_digits_at_each_end_are_not_guessed(cell):
    with pytest.raises(RetrieveError, match="could be 2005-03-19 or 2019-03-05"):
        read_dates(cell)
    assert read_dates(cell, "19-03-31")[0] == date(2019, 3, 5)


def listed(folder, rows, *videos):
    (folder / "list.csv").write_text(rows, encoding="utf-16")
    found = read_catalogue(folder / "list.csv", map(Path, videos))
    return [found.get(Path(video), [None])[0] for video in videos]


@pytest.mark.parametrize(
    ("written", "video", "is_meant"),
    [
        ("2019/News.mp4", "/mnt/2019/news.mp4", True),
        ("late show", "/mnt/Late Show.ts", True),
        ("D:\\Video\\news.mp4", "/mnt/tv/news.mp4", True),
        ("\\\\nas\\tv\\2019\\news.mp4", "/mnt/2019/news.mp4", True),
        ("file:///D:/tv/late%20show.ts", "/mnt/tv/late show.ts", True),
        ("2019/news.mp4", "/mnt/2020/news.mp4", False),
        ("2019/bbc/news.mp4", "/mnt/2020/bbc/news.mp4", False),
        ("D:\\2019\\bbc\\news.mp4", "/mnt/2020/bbc/news.mp4", False),
        ("D:\\tv\\bbc\\news.mp4", "/mnt/tv/itv/news.mp4", False),
        ("news.mxf", "/mnt/news.mp4", False),
    ],
)
def test_a_row_applies_only_to_the_file_that_it_names(tmp_path, written, video, is_meant):
    found = listed(tmp_path, f"Holdings\n\nFile name;Station\n{written};One\n", video)
    assert found == [Broadcast(None, "One") if is_meant else None]


def test_a_name_that_fits_files_in_two_folders_is_for_neither(tmp_path, caplog):
    assert listed(tmp_path, "file,channel\na.ts,One", "/x/a.ts", "/y/a.ts") == [None, None]
    assert "Add its folder" in caplog.text
    for rows, video in (
        ("file,channel\na.ts,One", tmp_path / "a.ts"),
        ("file,folder,channel\na.ts,x,One", "/x/a.ts"),
    ):
        assert listed(tmp_path, rows, video, "/y/a.ts") == [Broadcast(None, "One"), None]


@pytest.mark.parametrize(
    "heading",
    [
        "Date of broadcast",
        "Date (broadcast)",
        "TX_DATE",
        "AirDate",
        "First aired",
        "Sendedatum",
        "Date (UTC)",
    ],
)
def test_the_date_of_broadcast_is_taken_and_the_other_columns_are_kept(tmp_path, heading):
    rows = f"file,Date (digitised),{heading},Rights,Rights\na.ts,2024-01-01,2019-03-05,BBC,\n"
    details = {"Date (digitised)": "2024-01-01", "Rights": "BBC", "Rights 2": ""}
    assert listed(tmp_path, rows, "a.ts") == [Broadcast(date(2019, 3, 5), details=details)]


def test_another_date_never_stands_in_for_that_of_broadcast(tmp_path, caplog):
    assert listed(tmp_path, "file,Date (digitised)\na.ts,2024-01-01", "a.ts")[0].date is None
    assert "'Date (digitised)' is not taken" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("file,Air date,TX date\na,2019-03-05,2019-03-06\n", "'Air date' and 'TX date' could each be"),
        ("file\na.mp4\n", "says nothing"),
        ('file,programme\na,"Heroes\nb,News\n', "line 2: a quote"),
        ('file,programme\na,"Heroes\nb,"News"\n', "line 2: a quote"),
        ('file,programme\na,News\nb,"Heroes', "line 3: a quote"),
    ],
)
def test_a_catalogue_that_cannot_be_meant_is_refused(tmp_path, rows, message):
    with pytest.raises(RetrieveError, match=message):
        listed(tmp_path, rows)


def test_quotes_that_are_closed_may_hold_anything(tmp_path):
    rows = 'file;title\na;"Late,\nlate; ""show"""\nb;"Heroes" special'
    assert [row.programme for row in listed(tmp_path, rows, "a", "b")] == [
        'Late, late; "show"',
        "Heroes special",
    ]


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for year in 2019, 2020:
        sheet = book.create_sheet(str(year))
        sheet.append(["Filename", "Air date", "Channel", "Tape"])
        sheet.append([f"{year}a.ts", date(year, 3, 5), "One", 4711])
        sheet.append([year, "6 March 2019"])
        sheet.merge_cells("C2:C3")
    book.save(tmp_path / "list.xlsx")
    assert read_catalogue(tmp_path / "list.xlsx", [Path("2020a.ts"), Path("2019.ts")]) == {
        Path("2020a.ts"): [Broadcast(date(2020, 3, 5), "One", details={"Tape": "4711"})],
        Path("2019.ts"): [Broadcast(date(2019, 3, 6), "One", details={"Tape": ""})],
    }
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "list.xlsx").read_bytes()[:900])
    with pytest.raises(RetrieveError, match="damaged"):
        read_catalogue(tmp_path / "cut.xlsx", [])


@pytest.mark.parametrize(
    "rows", ["Name;Party;ID\nAnn  Lee;Green;\n;;p7", "Surname,First name,Party,id\nLee,Ann,Green\n,,,p7"]
)
def test_a_table_of_people_gives_names_or_ids_and_their_columns(tmp_path, rows):
    (tmp_path / "people.csv").write_text(rows)
    expected = [PersonRow(2, "Ann Lee", None, {"Party": "Green"}), PersonRow(3, None, "p7", {})]
    assert read_people(tmp_path / "people.csv") == expected


@pytest.mark.parametrize(
    ("path", "is_dated"),
    [
        ("News/2019-03-05.20.15.1-0.rec/00001.ts", True),
        ("News_2019-03-05/00001.ts", True),
        ("2019/03/05/news.ts", True),
        ("20190305/BBC One/news.ts", True),
        ("Tapes from Ann 2019-03-05/news.ts", False),
        ("digitised/2019-03-05/news.ts", False),
    ],
)
def test_a_recorders_folder_gives_the_date(path, is_dated):
    assert from_folders(Path("/tv", path)).date == (date(2019, 3, 5) if is_dated else None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("news_2019-03-05.mp4", Broadcast(date(2019, 3, 5))),
        ("news 201903051800.ts", Broadcast(date(2019, 3, 5))),
        ("news 25.03.2019.mp4", Broadcast(date(2019, 3, 25))),
        ("CNNW_20190305_230000_The_Lead.mp4", Broadcast(date(2019, 3, 5), "CNNW", "The Lead")),
        ("GMT20190305-140000_Recording.mp4", Broadcast(date(2019, 3, 5))),
        ("20190305 2200 - BBC One - News.ts", Broadcast(date(2019, 3, 5), "BBC One", "News")),
        ("News_BBC One_2019_03_05_22_00_00.wtv", Broadcast(date(2019, 3, 5), "BBC One", "News")),
        ("tape 7 digitised 2024-01-01.mxf", Broadcast()),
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
