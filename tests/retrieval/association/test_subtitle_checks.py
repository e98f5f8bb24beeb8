"""Subtitles against recognised words."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.records.evidence import Evidence, Recording, Shot, Turn
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue, SubtitleTrack
from retrieval.association.subtitles.placing import find_script, subtitles_suffice

ENGLISH = """the and of that with have this from they would there their about which when people council
harbour winter minister school budget river morning village football question hospital railway"""
SPANISH = """que los las una por para con pero como donde gente ayuntamiento puerto invierno ministro escuela
presupuesto río mañana pueblo fútbol pregunta también después"""
COUNT, SECONDS = 40, 5.0


def sentences(seed, words=ENGLISH):
    chance = random.Random(seed)
    return [" ".join(chance.choices(words.split(), k=12)) + "." for _ in range(COUNT)]


def subtitles(texts, lag=lambda _: 0.0):
    starts = [n * SECONDS + lag(n * SECONDS) for n in range(len(texts))]
    cues = (
        SubtitleCue(Span(at, at + SECONDS), (CueLine(text),)) for at, text in zip(starts, texts, strict=True)
    )
    return SubtitleTrack(tuple(cues))


def heard(texts, every=1, certainty=0.9):
    """With one word in six misheard."""
    cues = []
    for n, text in list(enumerate(texts))[::every]:
        words = ["misheard" if place % 6 == 3 else word for place, word in enumerate(text.split())]
        starts = tuple(SECONDS * (n + place / len(words)) for place in range(len(words)))
        line = CueLine(" ".join(words), None, starts, (certainty,) * len(words))
        cues.append(SubtitleCue(Span(n * SECONDS, (n + 1) * SECONDS), (line,)))
    samples = tuple(cue.span for cue in cues) if every > 1 else ()
    return SubtitleTrack(tuple(cues), aligned=True, recogniser="base", language="en", samples=samples)


def video(*tracks):
    """One voice throughout, so that only the words can show the lag."""
    whole = Span(0, COUNT * SECONDS)
    return Evidence(Recording(whole.end), "neural", (Shot(whole, 0),), turns=(Turn(whole),), subtitles=tracks)


def sources(evidence):
    return {each.source for each in find_script(evidence).subtitles}


@settings(max_examples=15)
@given(st.floats(2, 18) | st.floats(30, 150) | st.floats(-100, -10), st.integers(0, 99))
def test_a_few_samples_give_the_lag_however_large(lag, seed):
    texts = sentences(seed)
    evidence = video(subtitles(texts, lambda _: lag), heard(texts, every=10))
    placed = {each.text: each.span.start for each in find_script(evidence).subtitles}
    assert [placed[text] for text in texts] == pytest.approx([n * SECONDS for n in range(COUNT)], abs=1)
    assert subtitles_suffice(evidence)


def test_subtitles_made_with_a_break_that_the_video_lacks_fit_on_both_sides_of_it():
    texts = sentences(0)
    placed = find_script(video(subtitles(texts, lambda time: 90.0 * (time >= 100)), heard(texts))).subtitles
    assert [each.text for each in placed] == texts
    assert [each.span.start for each in placed] == pytest.approx([n * SECONDS for n in range(COUNT)], abs=1)


@given(st.integers(1, 99))
@settings(max_examples=10)
def test_another_programmes_subtitles_give_no_words_and_no_names(seed):
    wrong = subtitles(
        [
            f">> TOM ASHWORTH: {text}"
            for text in sentences(
                seed, " ".join(ENGLISH.split()[:16]) + " egg whites chocolate gently oven butter sugar flour"
            )
        ]
    )
    assert not subtitles_suffice(video(wrong, heard(sentences(0), every=10)))
    script = find_script(video(wrong, heard(sentences(0))))
    assert ({each.source for each in script.subtitles}, script.mentions) == ({"recognised"}, ())


def test_the_track_that_fits_is_chosen_over_another_programmes():
    texts = sentences(0)
    script = find_script(video(subtitles(sentences(1)), subtitles(texts), heard(texts, every=10)))
    assert [each.text for each in script.subtitles] == texts


def test_a_translation_is_kept_beside_the_words_that_were_said():
    spanish = subtitles(sentences(1, SPANISH))
    assert not subtitles_suffice(video(spanish, heard(sentences(0), every=10)))
    assert sources(video(spanish, heard(sentences(0)))) == {"subtitles", "recognised"}


def test_a_few_words_are_too_little_to_reject():
    assert sources(video(subtitles(["Live from downtown."]), heard(sentences(0)))) == {
        "subtitles",
        "recognised",
    }


def test_a_recogniser_that_is_lost_rejects_nothing():
    evidence = video(subtitles(sentences(1)), heard(sentences(0), every=10, certainty=0.4))
    assert subtitles_suffice(evidence)
    assert sources(evidence) == {"subtitles"}


def test_recognised_words_fill_in_where_the_subtitles_stop():
    texts = sentences(0)
    half = subtitles(texts[: COUNT // 2])
    assert not subtitles_suffice(video(half, heard(texts, every=10)))
    found = [each.source for each in find_script(video(half, heard(texts))).subtitles]
    assert found == ["subtitles"] * (COUNT // 2) + ["recognised"] * (COUNT // 2)


def test_erased_cues_are_passed_over():
    track = heard(sentences(0))
    erased = replace(track, cues=(replace(track.cues[0], lines=(CueLine(""),)), *track.cues[1:]))
    assert len(find_script(video(subtitles(["Hello."]), erased)).subtitles) == COUNT
