import random

import pytest

from index.query import ranking
from retrieval import Broadcast, Scope
from tests.made_up import part


@pytest.mark.parametrize("named", [None, True, False])
def test_pages_of_a_wide_scope_are_those_of_the_whole_list(library, monkeypatch, named):
    chance = random.Random(0)
    for video in range(8):
        cast = [
            part(f"h{n}", f"Given{n} Family{n}" if n % 2 else None, list(range(chance.randint(1, 4))))
            for n in chance.sample(range(20), 5)
        ]
        library.add(f"v{video}", *cast, broadcast=Broadcast(channel=f"c{video % 2}"))
    monkeypatch.setattr(ranking, "MANY_VIDEOS", 0)
    whole = library.people(scope := Scope(channel="c1"), named)
    assert len(whole) > 4
    for limit in (1, 3):
        for offset in range(len(whole) + 1):
            assert library.people(scope, named, limit, offset) == whole[offset : offset + limit]


def test_poster_is_the_shot_at_a_time_or_the_middle_one(library):
    video = library.add("news", part("ann"), part("bob"), part("cat"))
    posters = [library.poster(video, time) for time in (0, 19.9, 20, None)]
    assert posters == [b"picture of ann", b"picture of bob", b"picture of cat", b"picture of bob"]


@pytest.mark.parametrize(
    ("typed", "stems"),
    [
        ("interviews GOLF", ["golf_interviews"]),
        ("cafe", ["Café_O'Neil"]),
        ("o’hara", ["O'Hara"]),
        ("archive", []),
        ("%", []),
    ],
)
def test_video_is_found_by_the_words_of_its_file_name(library, typed, stems):
    for stem in ("golf_interviews", "golf", "Café_O'Neil", "O'Hara"):
        library.add(stem, part("ann"))
    assert [video.path.stem for video in library.videos_called(typed)] == stems
