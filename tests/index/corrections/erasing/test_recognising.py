import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.corrections.erasing.prose import Line, Prose
from index.corrections.erasing.recognising import Reader
from index.corrections.erasing.spellings import spelling_of
from retrieval.names.familiarity import usage_of

SALT = b"salt"


def found(name, text, appears=False, others=(), shared=(), heard=False):
    lines = [Line(line, n > 0, heard) for n, line in enumerate(text.split("\n"))]
    return Reader(spelling_of([name], SALT, shared), Prose(lines, SALT), usage_of).lines(appears, others)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("Helen Okafor", text)
            for text in (
                "We open Helen Okafor's archive.", "HELEN OKAFOR’S ARCHIVE", "Helen Okafors Archiv",
                "Thank you, Dr Okafor.", "PROF. OKAFOR SAYS", "l'Okafor", "Okafor, Helen", "Helen B. Okafor",
                "H. Okafor", "@HelenOkafor", "#helenokafor", "helen.okafor@example.org", "Okafor's view",
                "Hélen Ökafor", "Kiitos Helen Okaforille", "Curator Okafor agrees", "helen okafor",
            )
        ),
        ("Maria Lindgren", "as Lindgren's book says"),
        ("Dr Sean O'Brien Jr.", "SEAN OBRIEN"),
        ("Sean O'Brien", "Ask Mr O’Brien."),
        ("Ann Smith-Jones", "Ann Smith Jones"),
        ("Will Green", "Thanks, Mr Green."),
        ("Will Green", "WILL GREEN REPORTS"),
        ("Анна Иванова", "Спасибо Анне Ивановой"),
        ("김민수", "김민수는 말했다"),
        ("王小明", "记者王小明报道"),
        ("山田 太郎", "山田太郎さんです"),
        ("Zeezee", "Here is Zeezee."),
    ],
)  # fmt: skip
def test_a_form_that_can_only_be_theirs_is_found_anywhere(name, text):
    assert found(name, text) == found(name, text, appears=True) == {0}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Helen Okafor", "Thank you, Helen."),
        ("Helen Okafor", "THANKS HELEN AND GOOD NIGHT"),
        ("Helen Okafor", "HELEN OKAFAR"),
        ("Will Green", "What do you say, Will?"),
        ("Will Green", "GREEN: I agree."),
        ("Tom Washington", "And Washington agrees."),
    ],
)
def test_one_word_is_enough_only_where_they_appear(name, text):
    assert (found(name, text, appears=True), found(name, text)) == ({0}, set())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Helen Okafor", "Her rival is Ben Okafor."),
        ("Helen Okafor", "Helen Mirren won."),
        ("Helen Okafor", "Cover the coffers."),
        ("Will Green", "It will be green."),
        ("Will Green", "Will it rain?"),
        ("Will Green", "Rain will green the hills."),
        ("Paul Martin", "Paul Martinez scored."),
        ("Ann Lee", "An annual leek show."),
        ("The Boss", "Ask the boss."),
        ("Theodore Voss", "Mind the odor every day."),
    ],
)
def test_other_names_and_ordinary_words_are_left(name, text):
    assert found(name, text, appears=True) == found(name, text) == set()


def test_a_name_is_found_across_lines():
    assert found("Will Green", "Over to Will\nGreen.\nGood evening.") == {0, 1}


def test_a_surname_is_left_where_someone_else_may_be_meant():
    assert found("Helen Okafor", "Ben Okafor is here.\nThank you, Mr Okafor.") == set()
    assert found("Helen Okafor", "Thank you, Mr Okafor.", shared=["Ben Okafor"]) == set()
    assert found("Helen Okafor", "Mr Okafor?\nHelen Okafor!", appears=True, others=["Ben Okafor"]) == {1}


def test_a_recogniser_s_spelling_is_found():
    assert found("Julia Castro", "We asked Koster about it.", appears=True, heard=True) == {0}
    assert found("Julia Castro", "Here is Julia Koster.", heard=True) == {0}
    assert found("Julia Castro", "Here is Julia Koster.") == set()


@given(st.text(max_size=30), st.text(max_size=30))
def test_the_whole_name_is_found_whatever_stands_around_it(before, after):
    before, after = (text.replace("\n", " ") for text in (before, after))
    assert found("Helen Okafor", f"{before} Helen Okafor {after}") == {0}


def test_the_hashes_depend_on_the_salt_and_hold_no_letters():
    one, other = (spelling_of(["Helen Okafor"], salt) for salt in (b"one", b"other"))
    assert not set(one.forms) & set(other.forms)
    assert "okafor" not in repr(one).lower()
