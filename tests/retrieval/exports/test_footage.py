import base64
import re

import cv2
import numpy as np
import pytest

from index.records.box import Box
from retrieval import Role
from retrieval.exports.documents.overlay import COLOURS, _lettering
from tests.made_up import part
from tests.retrieval.exports.footage import shelve
from tests.retrieval.media.recordings import play, record

SIZE = 320, 180


@pytest.fixture
def video(library, tmp_path):
    """Someone speaks in the first ten seconds, and listens to a narrator in the last."""
    parts = part("x", "Ngô Đình", [0]), part("y", shots=[1], role="silent")
    path = record(tmp_path / "talk.mp4", 12, SIZE, rate=5)
    return shelve(library, path, *parts, part("z", "Bo Yu", [1], role="offscreen"))


def share_in_colour(frame, role, box):
    """How much of a part of the frame has the role's colour."""
    image = frame.colour(round(box.width * SIZE[0]), round(box.height * SIZE[1]), box)
    return (np.abs(image[..., ::-1].astype(int) - COLOURS[role]).max(axis=2) < 40).mean()


def test_the_overlay_marks_each_role_and_keeps_the_sound(library, video, tmp_path):
    library.export_video(video, tmp_path / "seen.mp4")
    played = play(tmp_path / "seen.mp4")
    assert len(played.frames) == 60
    assert played.beeps == pytest.approx(range(1, 12), abs=0.01)
    early, late = played.frames[49], played.frames[50]
    under_first, under_second, corner = (
        Box(0, 0.51, 0.1, 0.08),
        Box(0.15, 0.51, 0.1, 0.08),
        Box(0, 0, 0.2, 0.08),
    )
    assert share_in_colour(early, Role.SPEAKING, under_first) > 0.3
    assert share_in_colour(early, Role.OFFSCREEN, corner) == 0
    assert share_in_colour(late, Role.SPEAKING, under_first) == 0
    assert share_in_colour(late, Role.SILENT, under_second) > 0.3
    assert share_in_colour(late, Role.OFFSCREEN, corner) > 0.3


def test_accented_greek_and_cyrillic_letters_have_shapes_of_their_own():
    letters = "eéëễłşőđΩЖ\ue000"
    assert len({_lettering(letter, 24, (0, 0, 0)).tobytes() for letter in letters}) == len(letters)


def test_the_reel_holds_the_hits_in_their_order(library, video, tmp_path):
    library.export_hits(library.query("Bo Yu") + library.query("Ngô Đình"), tmp_path / "reel.mp4")
    played = play(tmp_path / "reel.mp4")
    assert played.beeps == pytest.approx([0, 1, *range(11, 20)], abs=0.01)


def test_the_contact_sheet_takes_its_pictures_from_the_video(library, video, tmp_path):
    library.export_hits(library.query("Ngô Đình"), sheet := tmp_path / "sheet.html")
    (encoded,) = re.findall(r'base64,([^"]*)', sheet.read_text("utf-8"))
    image = cv2.imdecode(np.frombuffer(base64.b64decode(encoded), np.uint8), cv2.IMREAD_GRAYSCALE)
    # The middle of the hit is a whole second, when the picture flashes.
    assert (image.shape[::-1], image[-1, -1]) == (SIZE, pytest.approx(150, abs=5))
