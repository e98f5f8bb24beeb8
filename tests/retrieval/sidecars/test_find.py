import os

import pytest

from retrieval.options import Options
from retrieval.sidecars.find import sidecars_of


def names_beside(folder, video, others, **options):
    for name in (video, *others):
        (folder / name).touch()
    return {path.name for path in sidecars_of(folder / video, Options(**options))}


def test_sidecars_may_carry_a_language_or_the_videos_extension(tmp_path):
    own = {"News.rttm", "news.SRT", "News.en.srt", "News.pt-BR.sdh.vtt", "News.mp4.ttml", "News.English.ass"}
    assert names_beside(tmp_path, "News.mp4", own) == own


def test_other_videos_keep_their_sidecars(tmp_path):
    others = ["news.2019.srt", "news.pm.mp4", "news.pm.srt", "news.pm.en.srt", "newsnight.srt", "._news.srt"]
    others += ["news.part2.srt", "news.chapters.vtt", "news.info.json", "news.json"]
    assert names_beside(tmp_path, "news.mp4", others) == set()


def test_speaker_file_replaces_the_rttm_beside_the_video(tmp_path):
    assert names_beside(tmp_path, "a.mp4", ["a.rttm", "a.srt"], speakers=tmp_path / "b.csv") == {
        "b.csv",
        "a.srt",
    }


def test_new_sidecar_is_noticed_in_a_folder_that_was_listed(tmp_path):
    os.utime(tmp_path, (0, 0))
    assert sidecars_of(tmp_path / "a.mp4", None) == []
    assert names_beside(tmp_path, "a.mp4", ["a.srt"]) == {"a.srt"}


@pytest.mark.parametrize(
    "tail",
    ["cc5.srt", "align.srt", "transcript.vtt", "arabic.srt", "es-419.vtt", "Français (SDH).srt", "stl"],
)
def test_archives_own_names_are_found_even_beside_a_text_of_that_name(tmp_path, tail):
    text = f"a.{tail.rpartition('.')[0]}.txt"
    assert names_beside(tmp_path, "a.mp4", [f"a.{tail}", text]) == {f"a.{tail}"}


def test_a_meetings_transcript_serves_each_view_of_it(tmp_path):
    own = {"GMT1_Recording.transcript.vtt"}
    assert names_beside(tmp_path, "GMT1_Recording_gallery_640x360.mp4", [*own, "GMT1_Recording.m4a"]) == own


def test_json_counts_only_if_it_is_a_transcript(tmp_path):
    (tmp_path / "a.json").write_text('{"text": "", "segments": []}')
    assert names_beside(tmp_path, "a.mp4", ["a.meta.json"]) == {"a.json"}


def test_a_folder_of_sidecars_may_be_flat_or_repeat_the_archives_folders(tmp_path):
    for name in ("subs/a.srt", "subs/2019/a.srt", "subs/2020/a.srt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    options = Options(sidecars=tmp_path / "subs")
    assert sidecars_of(tmp_path / "tv/2019/a.mp4", options) == [tmp_path / "subs/2019/a.srt"]
    assert sidecars_of(tmp_path / "tv/2021/a.mp4", options) == [tmp_path / "subs/a.srt"]
