import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from index.errors import RetrieveError
from index.records.spans import Span
from retrieval import Library, Options
from retrieval.analysis.pipeline import analyse
from retrieval.association import associate
from retrieval.enrolment.examples import describe_photo, describe_voice
from retrieval.media.encoding.writer import Writer
from retrieval.media.reader import Media
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

EXAMPLE = Path(__file__).parents[3] / "examples/studio.mp4"


@pytest.fixture(params=["classic", "neural"])
def options(request):
    return Options(request.param, request.getfixturevalue("models") if request.param == "neural" else None)


def picture_at(time):
    with Media(EXAMPLE) as media, Soundtrack() as soundtrack:
        return next(frame for frame in media.decode(soundtrack) if frame.time >= time).colour(640, 360)


def test_the_example_gives_its_truth(options, tmp_path):
    with Library(tmp_path) as library:
        library.index([EXAMPLE], options)
        hits = [hit for name in ("maria lindgren", "OKAFOR") for hit in library.query(name)]
        people = library.people()
    truth = json.loads((EXAMPLE.parent / "truth/studio.json").read_text())
    assert len(hits) == len(truth)
    for span in truth:
        alike = (hit.span for hit in hits if (hit.name, hit.role) == (span["name"], span["role"]))
        assert any(
            abs(own.start - span["start"]) < 0.6 and abs(own.end - span["end"]) < 0.6 for own in alike
        ), span
    described = {person.name: (person.description, person.screen_seconds > 0) for person in people}
    assert described == {
        "Maria Lindgren": ("Presenter", True),
        "Helen Okafor": ("Film Archivist", True),
        None: (None, False),
    }


def test_a_speaker_file_replaces_the_diarizer_and_its_placeholders_are_not_names(tmp_path):
    lines = [("0 5", "Ann_Lee"), ("12.5 3", "SPEAKER_00"), ("500 4", "Late_Comer")]
    (tmp_path / "who.rttm").write_text(
        "".join(f"SPEAKER studio 1 {at} <NA> <NA> {who} <NA> <NA>\n" for at, who in lines)
    )
    evidence = analyse(EXAMPLE, Options("classic", speakers=tmp_path / "who.rttm", captions=False))
    assert [turn.label for turn in evidence.turns] == ["Ann_Lee", "SPEAKER_00"]
    assert [figure.naming and figure.naming.name for figure in associate(evidence).figures] == [
        "Ann Lee",
        None,
    ]


def test_a_file_with_nobody_in_it_has_no_figures(options, tmp_path):
    with Writer(tmp_path / "empty.mp4", (160, 90), 25) as video:
        video.sound(np.zeros(SAMPLE_RATE, np.float32))
        for _ in range(25):
            video.picture(np.full((90, 160, 3), 90, np.uint8))
    evidence = analyse(tmp_path / "empty.mp4", options)
    assert [shot.span for shot in evidence.shots] == [Span(0, pytest.approx(1, abs=0.1))]
    assert associate(evidence).figures == ()
    with pytest.raises(RetrieveError, match="too little speech"):
        describe_voice(tmp_path / "empty.mp4", options)


def test_a_sideways_phone_photo_is_the_same_face(options, tmp_path):
    upright = Image.fromarray(picture_at(1)[:, :, ::-1])
    upright.save(tmp_path / "upright.jpg")
    orientation = Image.Exif()
    orientation[0x0112] = 6
    upright.rotate(90, expand=True).save(tmp_path / "sideways.jpg", exif=orientation)
    first, second = (describe_photo(tmp_path / name, options) for name in ("upright.jpg", "sideways.jpg"))
    assert first.vector @ second.vector > 0.85


def test_unusable_photos_are_refused_with_the_cause(options, tmp_path):
    cv2.imwrite(tmp_path / "two.png", picture_at(7))
    cv2.imwrite(tmp_path / "none.png", np.zeros((90, 90, 3), np.uint8))
    (tmp_path / "text.jpg").write_text("hello")
    (tmp_path / "huge.ppm").write_bytes(b"P6 13000 13000 255\n")
    causes = {
        "two.png": "2 faces",
        "none.png": "no face",
        "text.jpg": "not a readable photo",
        "huge.ppm": "megapixels",
    }
    for name, cause in causes.items():
        with pytest.raises(RetrieveError, match=cause):
            describe_photo(tmp_path / name, options)


def test_a_real_programme_is_found_by_a_name_read_off_the_screen(corpus, models, tmp_path):
    with Library(tmp_path) as library:
        library.index([corpus / "broadcast/hyland_golf_interviews.mp4"], Options("neural", models))
        hits = library.query("mike tirico")
    roles = {
        time: [hit.role for hit in hits if hit.span.start < time < hit.span.end]
        for time in (9, 17, 26, 33, 40)
    }
    assert roles == {9: ["speaking"], 17: ["speaking"], 26: ["offscreen"], 33: ["speaking"], 40: []}
