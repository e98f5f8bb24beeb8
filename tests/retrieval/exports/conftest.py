from datetime import date

import pytest

from retrieval import Broadcast
from tests.made_up import part
from tests.shelf import Shelf


@pytest.fixture
def library(tmp_path):
    """One video: Zoë speaks in two shots, a stranger listens in the second, and a narrator ends it."""
    with Shelf(tmp_path / "library") as shelf:
        shelf.add(
            "evening news",
            part("a", "Zoë O'Neil", [0, 1], says=["Fish & <b>chips</b>\n\n--> tonight", "=1+1"]),
            part("b", shots=[1], role="silent"),
            part("c", "Łukasz Żak", [2], role="offscreen"),
            broadcast=Broadcast(date(2019, 3, 5), "=cmd|'/c calc'!A1", "<script>alert(1)</script>;@SUM(1)"),
            timecode="10:00:00:00",
        )
        yield shelf
