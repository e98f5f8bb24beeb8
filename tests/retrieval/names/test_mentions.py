from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.box import Box
from index.records.evidence import Shot
from index.records.spans import Span
from index.records.text import WIDE_GAP, TextLine
from retrieval.names.mentions import find_mentions

READ_AS_A_PERSON = pytest.mark.xfail(reason="The judge takes the firm for a person.")
READ_AS_A_JOB = pytest.mark.xfail(reason="The judge takes the second name for the first one's title.")


def caption(text, start=0.0, certainty=1.0, **changes):
    """A lower third whose lines are parted by " / "."""
    return [
        TextLine(
            line,
            Box(0.1, 0.7 + 0.07 * row, len(line) * (0.015 if row else 0.02), 0.045 if row else 0.06),
            Span(start, start + 3),
            certainty,
            **changes,
        )
        for row, line in enumerate(text.split(" / "))
    ]


def names(overlays, shots=()):
    return [mention.name for mention in find_mentions(overlays, shots, 600) if mention.confidence >= 0.5]


@pytest.mark.parametrize(
    ("text", "name", "title"),
    [
        ("RENÉ DUFRESNE / Historian", "René Dufresne", "Historian"),
        ("LIAM O'DONNELL", "Liam O'Donnell", None),
        ("PIET VAN DER BERG / Farmer", "Piet van der Berg", "Farmer"),
        ("Holly Wood / Head of Sales", "Holly Wood", "Head of Sales"),
        ("Paul Street / Farmer", "Paul Street", "Farmer"),
        ("Lucy Marsh lOxfam", "Lucy Marsh", "Oxfam"),
        ("Sarah / Student", "Sarah", "Student"),
        ("Tom McBride | Filmmaker", "Tom McBride", "Filmmaker"),
        ("JOHN SMITH Political Correspondent", "John Smith", "Political Correspondent"),
        ("JOHN SMITH BBC CORRESPONDENT", "John Smith", "BBC CORRESPONDENT"),
        ("Reporter: John Smith", "John Smith", "Reporter"),
        ("On the phone: Anna Berg", "Anna Berg", "On the phone"),
        ("Dr. Jane Okoro, Surgeon", "Jane Okoro", "Surgeon"),
        ("Dr Okoro / Surgeon", "Dr Okoro", "Surgeon"),
        ("Henry Adams, Jr.", "Henry Adams Jr.", None),
        ("Jane Webb / Morgan Stanley", "Jane Webb", "Morgan Stanley"),
        ("Jane Webb / Goldman Sachs Analyst", "Jane Webb", "Goldman Sachs Analyst"),
        ("Jane Webb / Sportscaster | NBC", "Jane Webb", "Sportscaster | NBC"),
        ("lan WiIson / Coach", "Ian Wilson", "Coach"),
        ("Hans Müller / Vorsitzender", "Hans Müller", "Vorsitzender"),
        ("本台记者 李明", "李明", "本台记者"),
        ("CPL. ROSS WALKER / Police spokesman", "Ross Walker", "Police spokesman"),
        ("SEN. ANN BAXTER (R-OH) | Majority Leader", "Ann Baxter", "(R-OH) | Majority Leader"),
        ("Helen Barnard. / Economist", "Helen Barnard", "Economist"),
        ("Иван Петров / Депутат", "Иван Петров", "Депутат"),
        ("김지영 기자", "김지영", "기자"),
    ],
)
def test_a_name_is_parted_from_its_title(text, name, title):
    (mention,) = find_mentions(caption(text), [], 60)
    assert (mention.name, mention.description) == (name, title)
    assert mention.confidence >= 0.5


@pytest.mark.parametrize(
    "text",
    [
        "LOS ANGELES",
        "SANTA MONICA / Live",
        "Russell Hill / Earlier today",
        "Victoria Park",
        "BREAKING NEWS",
        "Hurricane Katrina",
        "PRESIDENT OBAMA SPEECH ON TRADE",
        "TOM BRADY NAMED COACH",
        "John Kerry: we will talk",
        "Directed by / Peter Lawson",
        "Tom Ellis / as Doctor Gray",
        "Photo: Daniel Berg",
        "Director, Goldman Sachs",
        pytest.param("Goldman Sachs Analyst", marks=READ_AS_A_PERSON),
        "Greenpeace / Spokesperson",
        "“We shall overcome” / Peter Lawson",
        "Peter Lawson / 1931 - 2019",
        "Thank you, Michael.",
        "BANKS IN TROUBLE / Morgan Stanley",
        "www.johnsmith.com",
        "Associate Director / Peter Lawson",
        "Consulting Producer / Peter Lawson",
        "Прогноз Погоды",
    ],
)
def test_other_text_names_nobody(text):
    assert names(caption(text)) == []


@pytest.mark.parametrize(
    "second", ["John Bickel", pytest.param("Hunter Davies", marks=READ_AS_A_JOB), "Maria Conti"]
)
def test_names_listed_in_one_size_are_credits(second):
    first, under = caption(f"Charlie Ward / {second}")
    under = replace(under, box=under.box._replace(width=0.02 * len(second), height=0.06))
    assert names([first, under]) == []


def test_a_bare_name_among_credits_is_a_credit():
    name = caption("Helen Ward", start=5, backed=False)
    assert names(name) == ["Helen Ward"]
    assert names(caption("Written by / Oscar Hale", backed=False) + name) == []


def test_a_name_that_stays_through_many_views_is_the_programmes():
    shots = [Shot(Span(n * 5, n * 5 + 5), view=n) for n in range(8)]
    title = caption("Erin Marsh")
    assert names(title, shots) == ["Erin Marsh"]
    assert names([replace(title[0], span=Span(0, 40))], shots) == []


def test_a_name_on_a_wall_behind_the_speaker_is_a_sign():
    (name,), shots = caption("Ralph Benton"), [Shot(Span(0, 3.1), view=0)]
    assert names([replace(name, box=name.box._replace(y=0.2), under_face=False)], shots) == []
    assert names([name], shots) == ["Ralph Benton"]


def test_a_surname_set_under_the_given_name_is_joined_to_it():
    first, second = caption("HELEN / BARNARD")
    assert names([first, replace(second, box=second.box._replace(width=0.14, height=0.06))]) == [
        "Helen Barnard"
    ]


def test_a_name_under_a_headline_is_found_and_the_headline_is_no_title():
    (mention,) = find_mentions(caption("STORM LEAVES THOUSANDS WITHOUT POWER / Helen Barnard"), [], 60)
    assert (mention.name, mention.description, mention.confidence >= 0.5) == ("Helen Barnard", None, True)


def test_two_names_on_one_strap_each_keep_their_own_part_of_it():
    left, right = sorted(
        find_mentions(caption(f"Helen Barnard{WIDE_GAP}Peter Lawson"), [], 60), key=lambda m: m.box
    )
    assert (left.name, right.name) == ("Helen Barnard", "Peter Lawson")
    assert left.box.right < right.box.x


def test_a_doubtful_spelling_joins_the_sure_one():
    seen = caption("Rene Dufresne") + caption("René Dufresne", 30) + caption("Rene Dufresme", 60, 0.6)
    assert [mention.name for mention in find_mentions(seen, [], 60)] == ["René Dufresne"] * 3


def test_a_name_that_may_well_be_misspelt_is_only_suggested():
    (mention,) = find_mentions(caption("Maria Hansen / Historian", exact=0.4), [], 60)
    assert 0.2 <= mention.confidence < 0.5


def test_two_sure_names_a_letter_apart_stay_two():
    assert names(caption("Maria Hansen") + caption("Mario Hansen", 10)) == ["Maria Hansen", "Mario Hansen"]


def test_a_caption_that_blinks_is_one_mention():
    (mention,) = find_mentions(caption("Maria Hansen") + caption("Maria Hansen", 3.4), [], 60)
    assert mention.span == Span(0, 6.4)


PIECES = st.sampled_from(
    ["John", "SMITH", "Dr.", "de", "Jr", "王", "记者", "Mayor", " ", " ", " / ", *",:|(-'."]
)


@given(st.lists(PIECES | st.text(max_size=3)).map("".join))
def test_any_text_is_judged_without_error(text):
    for mention in find_mentions(caption(text), [], 60):
        assert mention.name.strip() and 0.2 <= mention.confidence <= 1
