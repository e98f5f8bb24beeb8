"""Transcription as a user meets it. These need the default speech model, and download it if they can."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from index.records.spans import Span
from retrieval import Batch, Hooks, Library, Options, Query, RetrieveError
from retrieval.analysis.pipeline import analyse
from retrieval.batch import hearing
from retrieval.media.reader import Media
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from retrieval.models.files import ModelUnavailableError
from retrieval.models.whisper import find_whisper, prepared_whisper

STUDIO = Path(__file__).parents[3] / "examples/studio.mp4"
CLASSIC = Options(kit="classic", captions=False)


@pytest.fixture(scope="session")
def recogniser():
    try:
        return prepared_whisper(Options())
    except ModelUnavailableError:
        pytest.skip("the speech model can't be had")


@pytest.fixture
def talk(tmp_path, monkeypatch):
    """The example's first two speakers, as sound alone."""
    monkeypatch.delenv("RETRIEVE_TRANSCRIBE")
    with Media(STUDIO) as media, Soundtrack() as sound:
        media.decode_sound(sound, lambda _: None)
        wavfile.write(tmp_path / "talk.wav", SAMPLE_RATE, sound.read(Span(0, 17)))
    return tmp_path / "talk.wav"


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


def index(library, path, options=CLASSIC, **batch):
    notices = []
    (outcome,) = library.index([path], options, Batch(**batch), Hooks(notify=notices.append))
    return str(outcome.status), notices


def said(library):
    return " ".join(each.text for each in library.analysis(library.videos()[0]).programme.subtitles)


def test_words_are_added_once_the_model_can_be_had_and_then_kept_and_forgotten(
    library, talk, recogniser, monkeypatch
):
    def unavailable(_):
        raise ModelUnavailableError("Whisper base could not be downloaded.")

    with monkeypatch.context() as offline:
        offline.setattr(hearing, "prepared_whisper", unavailable)
        status, (notice,) = index(library, talk)
        assert (status, said(library)) == ("indexed", "")
        assert "a later run will add the words" in notice
        assert index(library, talk)[0] == "unchanged"

    with monkeypatch.context() as blind:
        blind.setattr("retrieval.batch.indexing.examine", None)
        assert index(library, talk) == ("indexed", [])
    assert index(library, talk) == ("unchanged", [])
    (host,), (guest,) = (
        library.query(None, Query(says=words)) for words in ("the basement", "boxes have no label")
    )
    assert host.person != guest.person
    assert guest.quotes[0].span.start == pytest.approx(12.5, abs=1)

    # A new sidecar makes it look again, this time without listening.
    talk.with_suffix(".srt").write_text("1\n00:00:00,000 --> 00:00:01,500\nGood evening.\n")
    assert index(library, talk, Options(kit="classic", transcribe=False))[0] == "indexed"
    assert "boxes" in said(library)

    library.forget(guest.person)
    assert index(library, talk)[0] == "indexed"
    assert "basement" in said(library)
    assert "boxes" not in said(library)
    assert not any(
        b"boxes" in path.read_bytes() for path in (talk.parent / "library").iterdir() if path.is_file()
    )


def test_music_applause_and_silence_give_no_words(tmp_path, recogniser):
    chance, times = np.random.default_rng(0), np.arange(10 * SAMPLE_RATE) / SAMPLE_RATE
    pitch = 220 * 2 ** (chance.integers(0, 12, 30)[(times * 3).astype(int)] / 12)
    music = sum(np.sin(2 * np.pi * n * pitch * times) / n for n in range(1, 6)) * np.exp(-3 * (times * 3 % 1))
    claps = np.convolve(chance.random(len(times)) < 0.005, np.exp(-np.arange(400) / 80), "same")
    sound = np.concatenate([music, claps * chance.normal(size=len(times)), 0 * times])
    wavfile.write(tmp_path / "noise.wav", SAMPLE_RATE, (sound / 5).astype(np.float32))
    evidence = analyse(tmp_path / "noise.wav", Options(kit="classic", transcribe=True))
    assert evidence.turns
    assert not any(track.cues for track in evidence.subtitles)


def test_a_model_may_be_in_the_folder_of_models(tmp_path, recogniser):
    shutil.copytree(
        recogniser, own := tmp_path / "whisper-small", copy_function=lambda a, b: Path(b).symlink_to(a)
    )
    assert find_whisper(Options(models=tmp_path, speech_model="openai/whisper-small")) == own
    assert prepared_whisper(Options(speech_model=str(own))) == own


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"speech_model": "huge"}, "no such speech model"),
        ({"speech_model": str(STUDIO.parent)}, "not a Whisper model"),
        ({"language": "elvish"}, "not a language"),
    ],
)
def test_a_wrong_model_or_language_stops_the_batch(library, talk, choice, message):
    with pytest.raises(RetrieveError, match=message):
        index(library, talk, Options(kit="classic", **choice))
    assert not library.videos()
