import shutil
from dataclasses import replace
from datetime import date

import pytest

from retrieval import Batch, Broadcast, RetrieveError
from retrieval.sidecars.subtitles.tracks import sidecar_tracks
from tests import made_up
from tests.made_up import CLASSIC, part, write_video

SRT = "1\n00:00:01,000 --> 00:00:04,000\nLive from downtown.\n"


@pytest.fixture
def video(tmp_path, library, monkeypatch):
    def examine(path, options, progress):
        evidence, programme = made_up.examine(path, options, progress)
        return replace(evidence, subtitles=tuple(sidecar_tracks(path, options))), programme

    monkeypatch.setattr("retrieval.batch.indexing.examine", examine)
    (tmp_path / "b").mkdir()
    return write_video(tmp_path / "a" / "news.mp4", part("a", "Ann Lee"))


def index(library, *paths, catalogue=None, upgrade=False, **options):
    outcomes = library.index(
        paths, replace(CLASSIC, **options), Batch(1, catalogue=catalogue, upgrade=upgrade)
    )
    return [str(outcome.status) for outcome in outcomes]


def words(library):
    tracks = (track for video in library.videos() for track in library.analysis(video).evidence.subtitles)
    return [line.text for track in tracks for cue in track.cues for line in cue.lines]


def test_a_video_that_moves_without_its_subtitles_keeps_its_words(library, video, tmp_path):
    video.with_suffix(".srt").write_text(SRT)
    index(library, video)
    moved = video.rename(tmp_path / "b" / "news.mp4")
    assert index(library, moved) + index(library, moved) == ["moved", "unchanged"]
    assert index(library, moved, captions=False) + index(library, moved) == ["indexed", "unchanged"]
    assert words(library) == ["Live from downtown."]


def test_subtitles_that_are_deleted_on_purpose_go(library, video):
    video.with_suffix(".srt").write_text(SRT)
    index(library, video)
    video.with_suffix(".srt").unlink()
    assert (index(library, video), words(library)) == (["indexed"], [])


def test_subtitles_beside_a_later_copy_count(library, video, tmp_path):
    index(library, video)
    copy = shutil.copy(video, tmp_path / "b" / "other.mp4")
    copy.with_suffix(".srt").write_text(SRT)
    assert index(library, copy) + index(library, video, copy) == ["indexed", "unchanged", "copy"]
    copy.unlink()
    assert (index(library, video), words(library)) == (["unchanged"], ["Live from downtown."])


def test_a_folder_of_sidecars_is_remembered_and_may_go_offline(library, video, tmp_path):
    (tmp_path / "b" / "news.srt").write_text(SRT)
    assert index(library, video, sidecars=tmp_path / "b") + index(library, video) == ["indexed", "unchanged"]
    shutil.rmtree(tmp_path / "b")
    assert (index(library, video), words(library)) == (["unchanged"], ["Live from downtown."])


def test_one_sidecar_does_not_serve_two_videos_of_its_name(library, video, tmp_path):
    (tmp_path / "b" / "news.srt").write_text(SRT)
    other = write_video(tmp_path / "c" / "news.mp4", part("b"))
    index(library, video, other, sidecars=tmp_path / "b")
    assert words(library) == []


def test_an_encoding_redoes_only_the_videos_that_it_changes(library, video):
    video.with_suffix(".srt").write_text(SRT)
    index(library, video)
    assert index(library, video, encoding="cp1250") == ["unchanged"]
    video.with_suffix(".srt").write_text(SRT.replace("downtown", "Plzeň"), "cp1250")
    index(library, video, encoding="cp1252")
    assert index(library, video, encoding="cp1250") + index(library, video) == ["indexed", "unchanged"]
    assert words(library) == ["Live from Plzeň."]


def test_another_date_or_channel_makes_a_repeat(library, video, tmp_path):
    copies = [shutil.copy(video, tmp_path / "b" / f"{name}.mp4") for name in ("repeat", "backup", "spare")]
    rows = "file,date,channel,Tape\nnews,2019-03-05,One,7\nnews,2019-03-05,Two,\nbackup,2019-03-05,,\n"
    (catalogue := tmp_path / "list.csv").write_text(f"{rows}repeat,2019-03-09,One,8")
    index(library, video)
    index(library, video, *copies, catalogue=catalogue)
    catalogue.write_text(f"{rows}repeat,2019-03-06,One,8")
    index(library, video, *copies, catalogue=catalogue)
    index(library, video.rename(video.with_name("renamed.mp4")))
    (found,) = library.videos()
    assert (found.broadcast, *found.repeats) == (
        Broadcast(date(2019, 3, 5), "One", details={"Tape": "7"}),
        Broadcast(date(2019, 3, 5), "Two"),
        Broadcast(date(2019, 3, 6), "One", details={"Tape": "8"}),
    )
    assert library._db().value("SELECT count(*) FROM broadcasts") == 3


def test_a_second_catalogue_adds_columns_and_an_empty_cell_clears_one(library, video, tmp_path):
    for rows in "file,channel,Tape,Note\nnews,One,7,old", "file,Rights,Note\nnews,BBC,":
        (tmp_path / "list.csv").write_text(rows)
        index(library, video, catalogue=tmp_path / "list.csv")
    assert library.videos()[0].broadcast == Broadcast(None, "One", details={"Tape": "7", "Rights": "BBC"})


def test_recorders_files_are_found_and_a_network_disks_clutter_is_not(library, tmp_path):
    wanted = ["001.vdr", "a.dvr-ms", "a.nuv", "a.rec", "a.ts.001"]
    for name in (*wanted, "info.vdr", "@eaDir/a/b.mp4", "#recycle/a.mp4", "$Recycle.Bin/a.mp4"):
        write_video(tmp_path / "nas" / name, part("a"))
    assert sorted(each.path.name for each in library.index([tmp_path / "nas"], CLASSIC, Batch(1))) == wanted


def test_a_url_is_refused_as_one(library):
    (outcome,) = library.index(["https://example.invalid/a.mp4"], CLASSIC)
    assert outcome.reason.startswith("https://example.invalid/a.mp4: this is a URL")


def test_a_speaker_file_beside_a_namesake_is_about_that_one(library, video, tmp_path):
    (speakers := video.with_name("turns.rttm")).write_text("SPEAKER news 1 0 5 <NA> <NA> Bo_Yu <NA> <NA>")
    with pytest.raises(RetrieveError, match="has no turns for"):
        index(library, write_video(tmp_path / "b" / "news.mp4", part("b")), speakers=speakers)
