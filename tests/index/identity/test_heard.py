from dataclasses import replace
from pathlib import Path

import pytest

from index.records.programme import Naming
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval.names.familiarity import usage_of
from tests.made_up import analysis, part


def hear(library, stem, human, name, spelling):
    """Add a video in which this voice is introduced by a name that is written nowhere in it."""
    evidence, programme = analysis(stem, [part(human, role="offscreen")])
    said = Naming(name, None, "speech", 0.0, 0.9, spelling)
    names = {"naming": said} if spelling > 0.6 else {"suggestions": (said,)}
    programme = replace(programme, figures=(replace(programme.figures[0], **names),))
    with library._writing(create=True) as db:
        store(db, File(Path(f"/archive/{stem}.mp4"), stem, stem), "{}", evidence, programme, usage_of)


def name_in(library, stem):
    return library.person(library.who(stem)).name


@pytest.mark.parametrize("written_first", [True, False])
@pytest.mark.parametrize("captioned", ["a", "someone who is never linked to a"])
def test_a_heard_name_takes_the_spelling_that_the_library_knows(library, written_first, captioned):
    steps = [
        lambda: library.add("news", part(captioned, "Maria Castro")),
        lambda: hear(library, "radio", "a", "Maria Koster", 0.2),
    ]
    for step in steps if written_first else steps[::-1]:
        step()
    assert name_in(library, "radio") == "Maria Castro"


def test_a_doubtful_spelling_stays_a_suggestion_however_often_it_is_heard(library):
    for stem in "abcd":
        hear(library, stem, "a", "Maria Koster", 0.2)
    assert name_in(library, "a") is None


def test_a_clearly_heard_name_gives_way_only_to_the_same_sounds(library):
    library.add("news", part("x", "Joan Smith"), part("y", "Stephen Clarke"))
    hear(library, "one", "a", "John Smith", 0.85)
    hear(library, "two", "b", "Steven Clark", 0.85)
    assert [name_in(library, stem) for stem in ("one", "two")] == ["John Smith", "Stephen Clarke"]


def test_a_borrowed_spelling_goes_with_the_name_that_it_came_from(library):
    library.add("news", part("x", "Maria Castro"))
    hear(library, "radio", "a", "Maria Koster", 0.2)
    library.name(library.who("news"), "Ann Lee")
    assert name_in(library, "radio") is None
