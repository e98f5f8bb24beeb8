import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import RetrieveError
from retrieval.names.labels import label_mentions
from retrieval.options import Options
from retrieval.sidecars import text
from retrieval.sidecars.speakers.files import given_turns, videos_covered

VIDEO = Path("nowhere/news at ten.mp4")
TURNS = [(1.5, 4.25, "José Núñez"), (4.25, 70.5, "Ann Lee"), (70.5, 1080.5, "SPEAKER 00")]
RTTM = """\
SPEAKER news_at_ten 1 1.5 2.75 <NA> <NA> José_Núñez <NA> <NA>
SPEAKER news_at_ten 1 4.25 66.25 <NA> <NA> Ann_Lee <NA> <NA>
SPEAKER news_at_ten 1 70.5 1010 <NA> <NA> SPEAKER_00 <NA> <NA>
"""
CSV = "start,end,name\n1.5,4.25,José Núñez\n4.25,70.5,Ann Lee\n70.5,1080.5,SPEAKER 00\n"
EUROPEAN = CSV.replace(",", ";").replace(".", ",")


def save(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return folder / name


def read_speakers(video, path, encoding=None):
    return given_turns(video, Options(speakers=path, encoding=encoding))


def turns_in(path, video=VIDEO, encoding=None):
    turns = read_speakers(video, path, encoding)
    return [(turn.span.start, turn.span.end, turn.label.replace("_", " ")) for turn in turns]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(("name", "content"), [("a.rttm", RTTM), ("a.CSV", CSV)], ids=["rttm", "csv"])
def test_encodings_and_line_ends_change_nothing(tmp_path, name, content, encoding, line_end):
    assert (
        turns_in(save(tmp_path, name, content.replace("\n", line_end), encoding), encoding="cp1252") == TURNS
    )


@pytest.mark.parametrize(
    "content",
    [
        RTTM.replace(" ", "\t"),
        RTTM.replace("_", " "),
        RTTM.replace(" <NA> <NA>\n", "\n"),
        RTTM.replace("news_at_ten", "waveform"),
        "".join(reversed(RTTM.splitlines(keepends=True))),
        ";; a comment\nSPKR-INFO news 1 <NA> <NA> <NA> unknown Ann_Lee <NA> <NA>\n" + RTTM,
        RTTM + "SPEAKER weather 1 0 9 <NA> <NA> Bob_Marsh <NA> <NA>\n",
    ],
)
def test_rttm_is_read_as_people_write_it(tmp_path, content):
    assert turns_in(save(tmp_path, "a.rttm", content)) == TURNS


@pytest.mark.parametrize(
    "content",
    [
        EUROPEAN,
        EUROPEAN.replace("1080,5", "1.080,5"),
        EUROPEAN.partition("\n")[2],
        CSV.partition("\n")[2],
        CSV.replace(",", "\t"),
        CSV.replace("Ann Lee", "<b>Ann&nbsp;Lee</b>").replace("José Núñez", "**José Núñez**"),
        CSV.replace("1080.5", '"1,080.5"'),
        CSV.replace("1080.5", "00:18:00.500").replace("70.5", "1:10.5"),
        CSV.replace("start,end,name", "Interviews, week 3\n\nStart (s), End time, Speaker,") + ",,\n",
    ],
)
def test_csv_is_read_as_spreadsheets_save_it(tmp_path, content):
    assert turns_in(save(tmp_path, "a.csv", content)) == TURNS


@given(st.lists(st.integers(0, 10**7), min_size=2, max_size=2, unique=True).map(sorted))
def test_clock_times_equal_their_seconds(tmp_path_factory, times):
    cells = [f"{t // 360000}:{t // 6000 % 60:02}:{t % 6000 / 100:05.2f}" for t in times]
    path = save(tmp_path_factory.getbasetemp(), "times.csv", f"{cells[0]},{cells[1]},Ann Lee")
    assert turns_in(path)[0][:2] == pytest.approx([time / 100 for time in times])


def test_only_names_become_mentions(tmp_path):
    mentions = label_mentions(read_speakers(VIDEO, save(tmp_path, "a.rttm", RTTM)))
    assert [(m.name, m.label) for m in mentions] == [("José Núñez", "José_Núñez"), ("Ann Lee", "Ann_Lee")]


def test_subtitles_serve_as_a_speaker_file(tmp_path):
    cues = [">> ANN LEE: Good evening.", "Here is the news.", ">> Thanks.", ">> LEE: Goodbye."]
    srt = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{cue}\n\n" for n, cue in enumerate(cues))
    assert turns_in(save(tmp_path, "a.srt", srt)) == [(0, 2, "Ann Lee"), (3, 4, "Ann Lee")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rttm", RTTM.replace("66.25", "long"), "line 2: expected"),
        ("a.rttm", RTTM.replace("66.25", "-1"), "line 2: expected"),
        ("a.rttm", "", "says nothing"),
        ("a.csv", CSV.replace("1080.5", "NaN"), "line 4: 'NaN' is not a time"),
        ("a.csv", CSV.replace("1080.5", "3"), "line 4: the end comes before"),
        ("a.csv", CSV.replace("Ann Lee", "Lee, Ann"), "line 3: 4 cells"),
        ("a.csv", CSV.replace("Ann Lee", ""), "line 3: the name is missing"),
        ("a.csv", "start;end;name\n1,080;1,090;Ann Lee", "line 2: '1,080' may be thousands"),
        ("a.csv", "start,name\n1,Ann Lee", "no header row with these columns: start, end, name"),
    ],
)
def test_unreadable_file_is_reported_with_its_line(tmp_path, name, content, message):
    with pytest.raises(RetrieveError, match=message):
        read_speakers(VIDEO, save(tmp_path, name, content))


def test_text_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "a.rttm").open("wb") as file:
        file.truncate(text.MAX_TEXT_BYTES + 1)
    with pytest.raises(RetrieveError, match="limit of 100 MB"):
        read_speakers(VIDEO, tmp_path / "a.rttm")


def test_rttm_beside_the_video_is_used_unasked(tmp_path):
    assert read_speakers(tmp_path / "a.mp4", None) is None
    save(tmp_path, "a.RTTM", RTTM)
    assert turns_in(None, tmp_path / "a.mp4") == TURNS


def test_one_videos_speakers_never_name_anothers(tmp_path):
    rttm, other = save(tmp_path, "a.rttm", RTTM), Path("weather.mp4")
    assert videos_covered(rttm, [VIDEO, other]) == [VIDEO]
    with pytest.raises(RetrieveError, match="has no turns for any"):
        videos_covered(rttm, [other, Path("sport.mp4")])
    with pytest.raises(RetrieveError, match="does not say which video"):
        videos_covered(save(tmp_path, "a.csv", CSV), [VIDEO, other])


def test_a_file_for_one_other_video_is_not_applied(tmp_path, caplog):
    rttm = save(tmp_path, "a.rttm", RTTM)
    with pytest.raises(RetrieveError, match=r"no turns for weather\.mp4, but for 'news_at_ten'"):
        videos_covered(rttm, [Path("weather.mp4")])
    (tmp_path / "news at ten.mp4").touch()
    assert read_speakers(tmp_path / "a.mp4", None) is None
    assert "has no turns" in caplog.text


def test_a_namesake_in_another_folder_gets_no_speakers(tmp_path):
    rows = "video,start,end,name\n2019/a.mp4,1,2,Ann Lee\n2020/a.mp4,3,4,Bo Yu\n"
    table, videos = save(tmp_path, "a.csv", rows), [Path(f"/tv/{year}/a.mp4") for year in (2019, 2020, 2021)]
    assert videos_covered(table, videos) == videos[:2]
    assert turns_in(table, videos[1]) == [(3, 4, "Bo Yu")]
    with pytest.raises(RetrieveError, match="no turns"):
        videos_covered(
            save(tmp_path, "b.csv", "video,start,end,name\na,1,2,Ann Lee"), videos[:1], others=videos
        )


def test_a_faulty_line_beside_the_video_costs_only_itself(tmp_path, caplog):
    save(tmp_path, "a.rttm", RTTM.replace("66.25", "long"))
    assert turns_in(None, tmp_path / "a.mp4") == TURNS[::2]
    assert "a.rttm, line 2: skipped" in caplog.text


def test_whisperx_json_a_workbook_and_milliseconds_give_the_same_turns(tmp_path):
    segments = [{"start": start, "end": end, "text": "", "speaker": name} for start, end, name in TURNS]
    assert turns_in(save(tmp_path, "a.json", json.dumps({"segments": segments}))) == TURNS
    book = openpyxl.Workbook()
    for row in ("Start (ms)", "end_ms", "Speaker"), *((a * 1000, b * 1000, name) for a, b, name in TURNS):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert turns_in(tmp_path / "a.xlsx") == TURNS
