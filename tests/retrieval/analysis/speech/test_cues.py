import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.evidence import Turn
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.analysis.speech.cues import LONGEST_SECONDS, make_cues
from retrieval.analysis.speech.inventions import before_loop, is_invented_cue
from retrieval.analysis.speech.words import Word


def spoken(pieces, seconds=0.5):
    return [Word(text, Span(n * seconds, (n + 1) * seconds), 0.9) for n, text in enumerate(pieces)]


def texts(pieces, *turns):
    return [cue.lines[0].text for cue in make_cues(spoken(pieces.split("|")), turns)]


def test_a_cue_is_a_sentence_and_a_title_does_not_end_one():
    assert texts(" Ask| Dr|.| Lee|.| Why|?") == ["Ask Dr. Lee.", "Why?"]
    assert texts("你|好|。|再|见") == ["你好。", "再见"]


def test_a_change_of_speaker_parts_a_sentence_but_a_cut_does_not():
    pieces = " I| only| meant| that| no| you| did| not"
    first = Turn(Span(0, 2.1), channel=0)
    assert texts(pieces, first, Turn(Span(2.1, 4), channel=1)) == ["I only meant that", "no you did not"]
    assert texts(pieces, first, Turn(Span(2.1, 4), channel=0)) == ["I only meant that no you did not"]


@given(st.lists(st.sampled_from([" so", " Dr", ".", ",", "'s", " -", "好", "。", " ", "\n"]), max_size=60))
def test_no_word_is_lost_and_each_has_its_time(pieces):
    cues = make_cues(spoken(pieces), [])
    assert "".join(cue.lines[0].text for cue in cues).replace(" ", "") == "".join("".join(pieces).split())
    for cue in cues:
        (line,) = cue.lines
        assert len(line.text.split()) == len(line.starts) == len(line.certainties)
        assert cue.span.seconds > 0


def test_a_sentence_without_end_is_cut_into_short_cues():
    assert all(cue.span.seconds <= LONGEST_SECONDS for cue in make_cues(spoken([" and"] * 100), []))


@pytest.mark.parametrize("loop", [[7], [7, 8], [7, 8, 9, 10, 11, 12]])
def test_a_loop_is_cut_after_its_first_round(loop):
    assert before_loop([1, 2, *loop * 30]) == [1, 2, *loop]


def test_people_may_repeat_themselves():
    assert before_loop(tokens := [1, 2, 1, 2, 1, 2, 1, 3]) == tokens


@pytest.mark.parametrize(
    ("seconds", "certainty", "invented"), [(1.5, 0.8, False), (0.1, 0.8, True), (1.5, 0.05, True)]
)
def test_words_with_no_time_or_no_support_are_invented(seconds, certainty, invented):
    line = CueLine("Thank you for watching.", None, (0.0,) * 4, (certainty,) * 4)
    assert is_invented_cue(SubtitleCue(Span(0, seconds), (line,))) == invented
