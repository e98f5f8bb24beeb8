import numpy as np
import pytest

from index.records.answers import Broadcast, Video
from index.records.spans import Span
from retrieval.media.encoding.excerpts import Excerpt, write_excerpts
from tests.retrieval.media.recordings import RATE, Track, play, record, silence, tone

SECONDS = 8
# Each voice is noise in a band of its own, so that it can be told in a mix.
BANDS = {"host": 500, "guest": 1500, "other": 2500}


def voice(who, start=0, end=SECONDS):
    def sound(times):
        spectrum = np.fft.rfft(np.random.default_rng(BANDS[who]).standard_normal(len(times)))
        spectrum[np.abs(np.fft.rfftfreq(len(times), 1 / RATE) - BANDS[who]) > 250] = 0
        syllables = np.sin(2 * np.pi * 2 * times + BANDS[who]) ** 2
        return 0.6 * np.fft.irfft(spectrum) * syllables * (times >= start) * (times < end)

    return sound


def timecode(times):
    bits = np.random.default_rng(0).integers(1, 3, 2000 * SECONDS)[(times * 2000).astype(int)]
    return 0.4 * np.sign(np.sin(np.pi * np.cumsum(bits) * 2000 / RATE))


def mix(*parts):
    return lambda times: sum(gain * sound(times) for gain, sound in parts)


HOST, GUEST, DUB, NARRATOR = (
    voice("host", end=5),
    voice("guest", start=5),
    voice("other", end=5),
    voice("other", 5),
)
INVERTED = mix((-1, HOST))


def recorded(folder, sounds, layout):
    if not layout:
        return record(
            folder / "a.mov", SECONDS, codec=None, tracks=[Track(each, "pcm_s16le") for each in sounds]
        )
    track = Track(lambda times: [each(times) for each in sounds], "pcm_s16le", layout)
    return record(folder / "a.mov", SECONDS, codec=None, tracks=[track])


def voices_in(sound):
    """Those that are heard, and "noise" if anything else is."""
    power, pitches = (
        np.abs(np.fft.rfft(sound)) ** 2 / len(sound) ** 2,
        np.fft.rfftfreq(len(sound), 1 / 16_000),
    )
    bands = {who: np.abs(pitches - band) < 300 for who, band in BANDS.items()}
    bands["noise"] = ~np.any(list(bands.values()), axis=0)
    return {who for who, band in bands.items() if power[band].sum() > 2e-5}


@pytest.mark.parametrize(
    ("sounds", "layout", "heard"),
    [
        ([HOST, GUEST], None, "host guest"),
        ([mix((1, HOST), (0.2, GUEST)), timecode, mix((0.1, HOST), (0.5, GUEST))], None, "host guest"),
        ([HOST, GUEST], "stereo", "host guest"),
        ([silence] * 4 + [HOST, tone, GUEST, timecode], "7.1", "host guest"),
        ([silence] * 3 + [HOST] + [silence] * 4, "7.1", "host"),
        ([tone, tone] + [silence] * 4 + [HOST, INVERTED], "7.1", "host"),
        ([GUEST, GUEST, HOST, silence, silence, timecode], "5.1", "host guest"),
        ([HOST, INVERTED], "stereo", "host"),
        ([mix((1, HOST), (1, GUEST)), mix((1, HOST), (-1, GUEST))], "stereo", "host guest"),
        ([timecode, HOST], "stereo", "host"),
        ([HOST, tone], "stereo", "host"),
    ],
    ids=range(11),
)
def test_speech_is_heard_wherever_it_is(tmp_path, sounds, layout, heard):
    assert voices_in(play(recorded(tmp_path, sounds, layout)).sound) == set(heard.split())


@pytest.mark.parametrize(
    ("sounds", "layout"),
    [
        ([HOST, DUB], None),
        ([HOST, DUB], "stereo"),
        ([HOST, mix((1, HOST), (1, NARRATOR))], None),
        ([HOST, HOST, NARRATOR], None),
        ([HOST, HOST, DUB, DUB, NARRATOR, silence, silence, silence], "7.1"),
    ],
    ids=range(5),
)
def test_another_language_or_a_description_is_not_mixed_in(tmp_path, sounds, layout):
    assert voices_in(play(recorded(tmp_path, sounds, layout)).sound) == {"host"}


@pytest.mark.parametrize("tags", [{"title": "Audio description"}, {"language": "spa"}])
def test_a_labelled_track_is_no_second_microphone(tmp_path, tags):
    tracks = [
        Track(HOST, "flac", tags={"language": "eng"}),
        Track(NARRATOR, "flac", tags={"language": "eng"} | tags),
    ]
    assert voices_in(play(record(tmp_path / "a.mkv", SECONDS, codec=None, tracks=tracks)).sound) == {"host"}


@pytest.mark.parametrize(
    ("sounds", "layout"), [([HOST, GUEST], None), ([HOST, timecode, silence, GUEST], "quad")]
)
def test_an_excerpt_sounds_as_what_was_indexed(tmp_path, sounds, layout):
    video = Video(
        1, "", recorded(tmp_path, sounds, layout), "", "{}", SECONDS, 0, 0, (0, 1), None, (), Broadcast()
    )
    write_excerpts(tmp_path / "out.mp4", [Excerpt(video, Span(4, 6))], max_height=36)
    sound = play(tmp_path / "out.mp4").sound
    assert (voices_in(sound[:15_000]), voices_in(sound[17_000:32_000])) == ({"host"}, {"guest"})
