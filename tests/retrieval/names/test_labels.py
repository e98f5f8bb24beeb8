import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.names.labels import name_of_label


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Edwin_Marlowe", "Edwin Marlowe"),
        ("EDWIN MARLOWE", "Edwin Marlowe"),
        ("alice", "Alice"),
        ("TIRICO", "Tirico"),
        ("Morgan_Field", "Morgan Field"),
        ("Bill_Gates", "Bill Gates"),
        ("Will_Hunter", "Will Hunter"),
        ("BUSH", "Bush"),
        ("MRS BROWN", "Mrs Brown"),
        ("DeShawn_McCOY", "DeShawn McCoy"),
        ("ИВАН ПЕТРОВ", "Иван Петров"),
    ],
)
def test_a_name_comes_back_in_normal_case(label, name):
    assert name_of_label(label) == name


@pytest.mark.parametrize(
    "label",
    """SPEAKER_00,spk1,S1,A,Speaker B,Person B,MEE071,unknown,<NA>,MAN,WOMAN 2,OLD MAN,REPORTER,HOST,\
NARRATOR,APPLAUSE,ALL,AUDIENCE MEMBER,POLICE OFFICER,THE PRESIDENT,Moderatorin,记者,--,""".split(","),  # noqa: SIM905
)
def test_a_placeholder_or_a_role_is_no_name(label):
    assert name_of_label(label) is None


@given(st.text())
def test_any_label_gives_a_name_or_nothing(label):
    name = name_of_label(label)
    assert name is None or (name == name.strip() != "" and "_" not in name)
