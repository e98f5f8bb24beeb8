import os

from retrieval.sidecars.find import sidecars_of


def names_beside(folder, video, others, speakers=None):
    for name in (video, *others):
        (folder / name).touch()
    return {path.name for path in sidecars_of(folder / video, speakers)}


def test_sidecars_may_carry_a_language_or_the_videos_extension(tmp_path):
    own = {"News.rttm", "news.SRT", "News.en.srt", "News.pt-BR.sdh.vtt", "News.mp4.ttml", "News.English.ass"}
    assert names_beside(tmp_path, "News.mp4", own) == own


def test_other_videos_keep_their_sidecars(tmp_path):
    others = ["news.2019.srt", "news.pm.mp4", "news.pm.srt", "news.pm.en.srt", "newsnight.srt", "._news.srt"]
    assert names_beside(tmp_path, "news.mp4", others) == set()


def test_speaker_file_replaces_the_rttm_beside_the_video(tmp_path):
    assert names_beside(tmp_path, "a.mp4", ["a.rttm", "a.srt"], tmp_path / "b.csv") == {"b.csv", "a.srt"}


def test_new_sidecar_is_noticed_in_a_folder_that_was_listed(tmp_path):
    os.utime(tmp_path, (0, 0))
    assert sidecars_of(tmp_path / "a.mp4", None) == []
    assert names_beside(tmp_path, "a.mp4", ["a.srt"]) == {"a.srt"}
