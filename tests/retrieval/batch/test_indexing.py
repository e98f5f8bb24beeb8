import json
import logging
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from retrieval import Batch, Broadcast, Hooks, RetrieveError
from retrieval.batch import planning
from tests import made_up
from tests.made_up import CLASSIC, part, write_video

ANN = part("a", "Ann Lee")


@pytest.fixture
def archive(tmp_path):
    return write_video(tmp_path / "archive" / "news.mp4", ANN).parent


def index(library, *paths, options=CLASSIC, **batch):
    outcomes = library.index(paths, options, Batch(**batch))
    return {outcome.path.name: str(outcome.status) for outcome in outcomes}


def test_an_unchanged_moved_or_copied_file_is_not_analysed_again(library, archive, analysed):
    assert index(library, archive) == {"news.mp4": "indexed"}
    hits = library.query("Ann Lee")
    assert index(library, archive, archive / "news.mp4") == {"news.mp4": "unchanged"}
    os.utime(archive / "news.mp4", (1, 1))
    assert index(library, archive) == {"news.mp4": "unchanged"}
    assert library.query("Ann Lee") == hits

    (archive / "news.mp4").rename(archive / "renamed.mp4")
    assert index(library, archive) == {"renamed.mp4": "moved"}
    archive = archive.rename(archive.with_name("elsewhere"))
    assert index(library, archive) == {"renamed.mp4": "moved"}
    shutil.copy(archive / "renamed.mp4", archive / "copy.mp4")
    assert index(library, archive) == {"renamed.mp4": "unchanged", "copy.mp4": "copy"}
    assert [hit.video.path for hit in library.query("Ann Lee")] == [archive / "renamed.mp4"]
    assert len(analysed()) == 1


@pytest.mark.parametrize("force", [False, True])
def test_of_two_copies_in_one_batch_the_one_with_a_sidecar_is_analysed(library, archive, analysed, force):
    shutil.copy(archive / "news.mp4", archive / "copy.mp4")
    (archive / "news.srt").write_text("words")
    assert index(library, archive, force=force) == {"news.mp4": "indexed", "copy.mp4": "copy"}
    assert index(library, archive) == {"news.mp4": "unchanged", "copy.mp4": "copy"}
    assert len(analysed()) == 1


def test_a_changed_file_or_sidecar_is_analysed_again(library, archive):
    index(library, archive)
    write_video(archive / "news.mp4", part("b", "Bo Yu"), part("c"))
    assert index(library, archive) == {"news.mp4": "indexed"}
    assert library.groups() == [("", [("news", 1)]), ("Bo Yu", [("news", 0)])]
    for text, status in (("one", "indexed"), ("one", "unchanged"), ("other", "indexed")):
        (archive / "news.rttm").write_text(text)
        assert index(library, archive) == {"news.mp4": status}


def test_files_that_swap_names_keep_their_analyses(library, archive, analysed):
    write_video(archive / "other.mp4", part("b", "Bo Yu"))
    index(library, archive)
    for old, new in (("news", "spare"), ("other", "news"), ("spare", "other")):
        (archive / f"{old}.mp4").rename(archive / f"{new}.mp4")
    index(library, archive)
    assert library.groups() == [("Ann Lee", [("other", 0)]), ("Bo Yu", [("news", 0)])]
    assert len(analysed()) == 2


def test_a_plain_rerun_keeps_the_options_that_a_video_was_given(library, archive):
    index(library, archive)
    assert index(library, archive, options=replace(CLASSIC, captions=False)) == {"news.mp4": "indexed"}
    assert index(library, archive) == {"news.mp4": "unchanged"}
    assert library.people(named=True) == []
    index(library, archive, force=True)
    assert len(library.people(named=True)) == 1


def test_classic_videos_are_redone_once_the_neural_kit_is_there(library, archive, monkeypatch):
    asked, auto = [], replace(CLASSIC, kit="auto")

    def choose_kit(options, neural_only, notify):
        asked.append(neural_only)
        if not kit:
            raise RetrieveError("no models")
        return replace(options, kit=kit)

    monkeypatch.setattr(planning, "choose_kit", choose_kit)
    kit = "classic"
    index(library, archive, options=auto)
    library.name("Ann Lee", "Annie Lee")
    assert index(library, archive, options=auto) == {"news.mp4": "unchanged"}
    kit = "neural"
    assert index(library, archive, options=auto) == {"news.mp4": "indexed"}
    assert [hit.video.kit for hit in library.query("Annie Lee")] == ["neural"]
    kit = None
    assert index(library, archive, options=auto) == {"news.mp4": "unchanged"}
    write_video(archive / "new.mp4", ANN)
    with pytest.raises(RetrieveError, match="no models"):
        index(library, archive, options=auto)
    assert (asked, library.failures()) == ([False, False, False, True], [])


def test_a_file_that_fails_crashes_or_hangs_costs_only_itself(library, archive, analysed):
    (archive / "empty.mp4").touch()
    os.mkfifo(archive / "pipe.mp4")
    write_video(archive / "crashes.mp4", ANN, crashes=True)
    write_video(archive / "raises.mp4", ANN, raises=True)
    write_video(archive / "hangs.mp4", ANN, pause=600)
    statuses = index(library, archive, archive / "missing.mp4", timeout=3)
    assert statuses.pop("news.mp4") == "indexed"
    assert list(statuses.values()) == ["failed"] * 6
    reasons = {failure.path.stem: failure.reason for failure in library.failures()}
    causes = {
        "empty": "not a video",
        "pipe": "pipe",
        "crashes": "crashed",
        "raises": "a bug",
        "hangs": "no progress",
    }
    assert reasons.keys() == causes.keys()
    assert all(causes[stem] in reasons[stem] and f"{stem}.mp4" in reasons[stem] for stem in causes)

    analysed()
    write_video(archive / "empty.mp4", ANN)
    assert index(library, archive / "empty.mp4", archive / "hangs.mp4")["hangs.mp4"] == "failed"
    assert [name for name, *_ in analysed()] == ["empty.mp4"]
    library.remove([archive / "pipe.mp4"])
    assert {failure.path.stem for failure in library.failures()} == {"crashes", "raises", "hangs"}


def test_odd_paths_are_found_and_what_is_not_media_is_passed_over(library, archive):
    names = ["-dash.MP4", "100% café: a.Mkv", os.fsdecode(b"latin\xe9.ts")]
    for name in (*names, "._news.mp4", "notes.txt", ".hidden/x.mp4"):
        write_video(archive / "deep" / name, ANN)
    (archive / "deep" / "loop").symlink_to(archive)
    assert index(library, archive) == dict.fromkeys([*names, "news.mp4"], "indexed")
    assert all(hit.video.path.exists() for hit in library.query("Ann Lee"))


def test_one_file_gets_every_core_and_many_files_one_each(library, archive, analysed):
    index(library, archive, jobs=2)
    assert [threads for *_, threads in analysed()] == [2]
    for n in range(6):
        write_video(archive / f"{n}.mp4", ANN, steps=3, pause=0.02)
    shares = []
    library.index([archive], CLASSIC, Batch(jobs=2), Hooks(progress=shares.append))
    calls = analysed()
    assert {threads for *_, threads in calls} == {1}
    assert len({process for _, process, *_ in calls}) <= 2
    assert shares[0] < 0.5 < shares[-1] == 1


def test_the_catalogue_outranks_names_and_tags_and_is_kept(library, archive, tmp_path):
    write_video(archive / "show_2019-03-05.mp4", ANN, tags={"date": "2001-01-01", "network": "NBC"})
    index(library, archive)
    assert [video.broadcast for video in library.videos()] == [
        Broadcast(),
        Broadcast(date(2019, 3, 5), "NBC"),
    ]
    (tmp_path / "list.csv").write_text("file,date,programme\nshow_2019-03-05,2018-02-03,Today\n")
    assert set(index(library, archive, catalogue=tmp_path / "list.csv").values()) == {"unchanged"}
    index(library, archive, force=True)
    assert library.videos()[1].broadcast == Broadcast(date(2018, 2, 3), "NBC", "Today")


def test_only_an_upgrade_analyses_what_an_older_stage_observed(library, archive, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("MADE_UP_STAGES", '{"text": 1}')
        index(library, archive)
    write_video(archive / "recent.mp4", ANN)
    assert index(library, archive) == {"news.mp4": "unchanged", "recent.mp4": "indexed"}
    assert [video.outdated for video in library.videos()] == [("text",), ()]
    assert index(library, archive, upgrade=True) == {"news.mp4": "indexed", "recent.mp4": "unchanged"}
    assert [video.outdated for video in library.videos()] == [(), ()]


def test_a_recipe_from_before_a_setting_existed_has_its_default(library, archive):
    index(library, archive)
    library._db().run("UPDATE videos SET recipe = json_remove(recipe, '$.captions', '$.pipeline')")
    assert index(library, archive) == {"news.mp4": "unchanged"}


def test_the_built_in_diarizer_undoes_pyannote_and_a_plain_rerun_does_not(library, archive, monkeypatch):
    monkeypatch.setattr(planning, "choose_kit", lambda options, *_: options)
    index(library, archive, options=replace(CLASSIC, diarizer="pyannote", pipeline=archive))
    assert index(library, archive) == {"news.mp4": "unchanged"}
    assert index(library, archive, options=replace(CLASSIC, diarizer="builtin")) == {"news.mp4": "indexed"}
    recipe = json.loads(library.videos()[0].recipe)
    assert (recipe["diarizer"], recipe["pipeline"]) == ("builtin", None)
    assert index(library, archive) == {"news.mp4": "unchanged"}


def test_notices_from_workers_reach_the_user_once_each(library, archive, monkeypatch):
    def examine(path, options, progress):
        logging.getLogger("retrieval.analysis").warning("about %s", path.name)
        with ThreadPoolExecutor() as pool:
            pool.submit(logging.getLogger("retrieval.names").warning, "about all")
        logging.getLogger("some.library").warning("not ours")
        return made_up.examine(path, options, progress)

    monkeypatch.setattr("retrieval.batch.indexing.examine", examine)
    write_video(archive / "other.mp4", ANN)
    said = []
    library.index([archive], CLASSIC, Batch(jobs=1), Hooks(notify=said.append))
    assert sorted(said) == ["about all", "about news.mp4", "about other.mp4"]
