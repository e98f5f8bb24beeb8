import numpy as np
import pytest
from av.stream import Disposition

from index.errors import RetrieveError
from tests.retrieval.media.recordings import Track, babble, beeps, play, record, silence, tone


def programme(times):
    return babble(times) / 4 + beeps(times)


def other_speech(times):
    return babble(times) / 4


def ident(times):
    return tone(times) * (times % 1 < 0.75)


def has_programme(played):
    return played.beeps == pytest.approx([1, 2], abs=0.05)


def test_tone_and_silence_are_passed_over(tmp_path):
    tracks = [Track(sound, "pcm_s24le") for sound in (tone, silence, ident, programme)]
    assert has_programme(play(record(tmp_path / "a.mxf", codec="mpeg2video", tracks=tracks)))


def test_line_up_tone_does_not_disqualify_the_programme(tmp_path):
    tracks = [Track(silence, "flac"), Track(lambda t: np.where(t < 6, tone(t), babble(t)), "flac")]
    assert play(record(tmp_path / "a.mkv", 10, codec=None, tracks=tracks)).sound.std() > 0.1


@pytest.mark.parametrize(
    "side",
    [
        {"disposition": Disposition.visual_impaired | Disposition.default},
        {"disposition": Disposition.dub},
        {"tags": {"title": "Audio Description"}},
        {"tags": {"language": "qad"}},
        {"tags": {"language": "spa"}},
    ],
)
def test_description_and_other_languages_are_passed_over(tmp_path, side):
    def in_english(_, video):
        video.metadata["language"] = "eng"
        return ()

    tracks = [Track(other_speech, "flac", **side), Track(programme, "flac", tags={"language": "eng"})]
    assert has_programme(play(record(tmp_path / "a.mkv", tracks=tracks, prepare=in_english)))


def test_track_number_overrides_the_choice(tmp_path):
    path = record(tmp_path / "a.mkv", tracks=[Track(programme, "flac"), Track(silence, "flac")])
    assert not play(path, audio_track=2).sound.any()
    with pytest.raises(RetrieveError, match="no audio track 3; it has 2"):
        play(path, audio_track=3)


def test_spare_channels_of_one_track_are_left_out(tmp_path):
    track = Track(lambda t: [beeps(t)] * 2 + [tone(t)] * 14, "pcm_s16le", "hexadecagonal")
    assert has_programme(play(record(tmp_path / "a.mkv", tracks=[track])))


def test_file_without_sound_has_only_pictures(tmp_path):
    played = play(record(tmp_path / "a.mp4", tracks=()))
    assert (len(played.frames), len(played.sound), played.recording.seconds) == (75, 0, pytest.approx(3))
