import pytest

from index.records.spans import Span
from retrieval.names.utterances import find_utterances
from retrieval.sidecars.subtitles.cues import tagged_cue, without_repeats


def utterances(*texts):
    return find_utterances(
        without_repeats(tagged_cue(Span(2 * n, 2 * n + 2), text) for n, text in enumerate(texts))
    )


def said(*texts):
    return [(each.label and each.label.name, each.text) for each in utterances(*texts)]


@pytest.mark.parametrize(
    "text",
    [
        ">> ANN LEE: Hello.",
        ">>> Ann Lee:\nHello.",
        "&gt;&gt; ANN LEE (on phone): Hello.",
        "ANN LEE, BBC NEWS: Hello.",
        "Ann Lee: Hello.",
        "- [Ann Lee] Hello.",
        "(ANN LEE)\nHello.",
        "[APPLAUSE] ANN LEE: Hello.",
        "<v Ann Lee>[laughs] Hello.",
    ],
)
def test_label_gives_the_name(text):
    assert said(text) == [("Ann Lee", "Hello.")]


@pytest.mark.parametrize(
    "label",
    [
        *("MAN:", ">> REPORTER:", "WOMAN #2:", "<v Speaker 1>", "UNIDENTIFIED MALE:", "[narrator]", "BOTH:"),
        *("[APPLAUSE]", "[JOHN LAUGHS]", "[Speaking French]", "(door slams)", "[SIGHS]", "[INAUDIBLE]"),
        *("[CROSSTALK]", "[Music]", "[ Laughter ]", "[BLEEP]", "[CHUCKLES]", "(SCOFFS)", "[In Spanish]"),
        *("[BELL]", "[JOHN SPEAKS]"),
    ],
)
def test_roles_and_sounds_are_neither_names_nor_words(label):
    assert said(f"{label} Hello.") == [(None, "Hello.")]


@pytest.mark.parametrize(
    "text",
    [
        "Remember: vote.",
        "I ASKED OBAMA: WHY?",
        "Marlowe said: no.",
        "See you at 10:30.",
        "BREAKING NEWS: A STORM.",
        "NEW YORK: A STORM.",
        "London: a city of contrasts.",
    ],
)
def test_colon_in_a_sentence_is_no_label(text):
    assert said(text) == [(None, text)]


def test_two_speakers_share_one_cue():
    first, second = utterances(">> ANN LEE: Ready now? >> BOB MARSH: I am, yes.")
    assert (first.label.name, first.span) == ("Ann Lee", Span(0, 1))
    assert (second.label.name, second.span) == ("Bob Marsh", Span(1, 2))


def test_label_may_come_a_cue_before_its_words():
    assert said(">> ANN LEE:", "Hello.") == [("Ann Lee", "Hello.")]


def test_roll_up_lines_count_once():
    shown = ["one", "one two", "one two\nthree", "three\nfour", "three\nfour"]
    assert [text for _, text in said(*shown)] == ["one", "two", "three", "four"]


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (["LEE", "ANN LEE"], "Ann Lee"),
        (["DR. LEE", "ANN LEE", "BOB MARSH"], "Ann Lee"),
        (["XI JINPING"], "Xi Jinping"),
        (["LEE", "ANN LEE", "BOB LEE"], "Lee"),
        (["MRS LEE", "MR LEE", "BOB LEE"], "Mrs Lee"),
    ],
)
def test_surname_resolves_only_when_one_name_fits(labels, name):
    assert said(*(f">> {label}: Hello." for label in labels))[0][0] == name


def test_unusual_word_in_brackets_is_a_name_only_beside_its_full_name():
    assert said("[MÜLLERBACH] Yes.")[0][0] is None
    assert said("[MÜLLERBACH] Yes.", "[TONI MÜLLERBACH] No.")[0][0] == "Toni Müllerbach"


def test_control_characters_are_dropped():
    assert said("\x1b]0;title\x07Hello.") == [(None, "]0;title Hello.")]


def test_a_chinese_name_is_a_label_and_he_said_is_not():
    assert [name for name, *_ in said("他说：我不同意。", "王小明：你好。")] == [None, "王小明"]
