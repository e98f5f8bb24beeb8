import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.names.spoken.finding import find_names
from retrieval.names.spoken.phrases import acts_of


def done_with(text):
    """For each name, the likeliest thing that is done with it, if that is more likely than not."""
    words = text.split()
    names = find_names(words)
    acts = {name.name: acts_of(words, name, names) for name in names}
    return {name: max(own, key=own.get) for name, own in acts.items() if max(own.values(), default=0) >= 0.5}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Health Correspondent Sarah Collins BBC News", ["Sarah Collins"]),
        ("We asked Dr. Helen Okafor and Maria de la Cruz.", ["Helen Okafor", "Maria de la Cruz"]),
        ("OUR REPORTER SARAH COLLINS IS THERE", ["Sarah Collins"]),
        ("our reporter sarah collins is there", ["Sarah Collins"]),
        ("It was John F. Kennedy's speech.", ["John F. Kennedy"]),
        ("Trains from Victoria Station to San Diego are late on Monday.", []),
    ],
)
def test_names_are_found_without_what_stands_around_them(text, names):
    assert [name.name for name in find_names(text.split())] == names


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("Good evening, I'm Sarah Collins.", "gives"),
        ("GOOD EVENING. I'M SARAH COLLINS.", "gives"),
        ("It is over. Sarah Collins, Valley News, Leeds.", "signs_off"),
        ("It is over. Sarah Collins. BBC News. Leeds.", "signs_off"),
        ("Joining me now is the biographer of Robert Hayes, Sarah Collins.", "introduces"),
        ("Sarah Collins is a historian. She joins us from York.", "introduces"),
        ("Sarah Collins, what happens next?", "addresses"),
        ("Thank you very much, Professor Sarah Collins.", "thanks"),
        ("Buenas noches, les habla Sarah Collins.", "gives"),
        ("Merci beaucoup, Sarah Collins.", "thanks"),
        ("Aus Berlin: Sarah Collins berichtet.", "introduces"),
    ],
)
def test_the_words_around_a_name_say_whose_it_is(text, act):
    assert done_with(text) == {"Sarah Collins": act}


@pytest.mark.parametrize(
    "text",
    [
        "Sarah Collins has resigned.",
        "I'm Sarah Collins's brother.",
        "She said, I'm Sarah Collins, and left.",
        "Tomorrow I'll be joined by Sarah Collins.",
        "Our correspondent Sarah Collins has died.",
        "Thanks to Sarah Collins, the bridge was rebuilt.",
        "Here's why Sarah Collins lost.",
        "We asked Sarah Collins for an interview.",
        "Joining me is the lawyer for former senator Sarah Collins.",
    ],
)
def test_someone_who_is_talked_about_is_not_pointed_at(text):
    assert done_with(text) == {}


@given(
    st.lists(
        st.sampled_from(["Ann", "Lee's", "Dr.", "de", "I'm", "J.", "-", "…", "'", "@", "#", "Lee,", "李"])
        | st.text(min_size=1)
    )
)
def test_any_words_give_names_in_order_that_do_not_overlap(words):
    words = " ".join(words).split()
    names = find_names(words)
    places = [place for name in names for place in (name.first, name.end)]
    assert places == sorted(places)
    assert all(0 <= chance <= 1 for name in names for chance in acts_of(words, name, names).values())
