import pytest

from retrieval import Options
from retrieval.enrolment import examples
from retrieval.enrolment.cast import describe_cast
from tests.made_up import embedding


@pytest.mark.parametrize(
    ("humans", "kept", "failed"),
    [
        ("a", 1, 0),
        ("aaa", 3, 0),
        ("aab", 2, 1),
        ("aaaabb", 4, 2),
        ("ab", 0, 1),
        ("aabb", 0, 1),
        ("aaabb", 0, 1),
    ],
)
def test_photos_of_two_people_enrol_nobody_unless_one_has_most(tmp_path, monkeypatch, humans, kept, failed):
    monkeypatch.setattr(examples, "describe_photo", lambda path, _: embedding("sface", *path.stem))
    for n, human in enumerate(humans):
        (tmp_path / f"{human}{n}.jpg").touch()
    embeddings, failures = describe_cast({"Ann Lee": [tmp_path]}, Options())
    assert (len(embeddings.get("Ann Lee", ())), len(failures)) == (kept, failed)
    assert kept or "not enrolled, since the files show 2 people" in failures[0].reason
