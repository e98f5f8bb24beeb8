import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.names import fits, name_key, name_words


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
