import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.sounds import is_homophone, sound_likeness, sounds_like, written_form


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("Maria Koster", "Maria Castro"),
        ("Helen Oak a four", "Helen Okafor"),
        ("Ian Ferrelli", "Ian Farrelly"),
    ],
)
def test_a_name_spelt_by_ear_finds_its_written_form(heard, written):
    assert sounds_like(heard, written)
    assert written_form(heard, ["Ann Lee", written, "Maria Lopez"]) == written


def test_a_name_between_two_written_ones_takes_neither():
    assert written_form("Ian Ferrell", ["Ian Farrell", "Ian Ferrall"]) is None
    assert written_form("Ann Lee", ["Ian Low"]) is None


@pytest.mark.parametrize(
    "pair", ["Jon John", "Catherine Katherine", "Steven Stephen", "Reed Reid", "Clark Clarke"]
)
def test_homophones(pair):
    assert is_homophone(*pair.split())


@pytest.mark.parametrize("pair", ["John Joan", "Paul Paula", "Robert Roberta", "Tim Tom", "Jan Jane"])
def test_a_vowel_makes_another_name(pair):
    assert not is_homophone(*pair.split())


@given(st.text(max_size=20), st.text(max_size=20))
def test_likeness_is_a_symmetric_share(first, second):
    assert (
        0
        <= sound_likeness(first, second)
        == sound_likeness(second, first)
        <= sound_likeness(first, first)
        == 1
    )
