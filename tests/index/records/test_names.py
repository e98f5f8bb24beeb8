import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.names import closest, fits, identity_key, is_full, name_key, name_words


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Søren Łukasz Weiß", "soren lukasz WEISS"),
        ("Dr. René_Vasseur, Ph.D.", "vasseur, rene"),
        ("Casey Brook-Hill", "casey brook hill"),
        ("Sam O’Callaghan", "sam ocallaghan"),
        ("J.K. Rowling", "j k rowling"),
        ("Henry Adams, Jnr", "Henry Adams Jr."),
        ("Prime Minister Işık", "ISIK"),
    ],
)
def test_spellings_of_one_name_share_a_key(first, second):
    assert name_key(first) == name_key(second)


@pytest.mark.parametrize(
    ("first", "second"), [("Maria Berg", "Mario Berg"), ("Al Adams Jr", "Al Adams Sr"), ("राम", "रमा")]
)
def test_different_names_neither_share_a_key_nor_fit(first, second):
    assert name_key(first) != name_key(second)
    assert not fits(first, second)


def test_a_title_is_kept_where_it_is_the_name():
    assert name_words("Judge") == ("judge",)
    assert name_words("Norah Lord") == ("norah", "lord")


def test_a_shorter_form_fits_the_full_name():
    assert fits("President Obama", "Barack Obama")
    assert fits("Barack Obama", "B. Obama")
    assert not fits("M. Obama", "Barack Obama")
    assert not fits("B", "Barack Obama")
    assert not fits("", "Barack Obama")


@given(st.text(), st.text())
def test_fitting_is_mutual_and_words_are_stable(first, second):
    assert fits(first, second) == fits(second, first)
    assert name_words(" ".join(name_words(first))) == name_words(first)


@pytest.mark.parametrize(("first", "second"), [("George Michael", "Michael George"), ("Mr Lee", "Mrs Lee")])
def test_two_people_may_be_looked_up_alike_and_still_be_told_apart(first, second):
    assert name_key(first) == name_key(second)
    assert identity_key(first) != identity_key(second)
    assert not fits(first, second)
    assert closest(second.lower(), [(1, first), (2, second)]) == [2]


def test_a_query_matches_in_any_word_order_but_not_the_other_sex():
    assert closest("lee ann", [(1, "Ann Lee")]) == [1]
    assert closest("Mrs Lee", [(1, "Mr Lee")]) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [("Lee, Ann", "Ann Lee"), ("Adams, Al, Jr", "Al Adams, Jr."), ("山田 太郎", "山田太郎")],
)
def test_a_name_is_the_same_however_it_is_set_out(first, second):
    assert identity_key(first) == identity_key(second)


def test_two_chinese_characters_are_a_full_name():
    assert is_full(name_key("李明"))
    assert not is_full(name_key("Mr Lee"))
