import pytest

from retrieval import NobodyFound, RetrieveError
from tests.made_up import embedding, part

FIRST = (
    part("zelda", "Zelda Quarrington", title="Glassblower", says=["I adore marmalade"]),
    part("b", "Bo Yu", says=["Thank you, Zelda", "Quarrington.", "Now the weather"]),
)
SECOND = part("zelda", role="silent"), part("b", shots=[0])
THIRD = (part("c", maybe="Zelda Quarrington", says=["where is ZELDA QUARRINGTON"]),)


def traces(library):
    files = b"".join(file.read_bytes() for file in library.folder.iterdir())
    unpacked = ""
    for video in library.videos():
        stored = library.analysis(video)
        unpacked += repr((stored.evidence, stored.programme))
        embeddings = [
            s for item in (*stored.evidence.tracks, *stored.evidence.turns) for s in item.embeddings
        ]
        files += b"".join(s.vector.astype("<f2").tobytes() for s in embeddings)
    words = ("zelda", "quarrington", "glassblower", "marmalade", "zeezee")
    found = [word for word in words if word.encode() in files.lower() or word in unpacked.lower()]
    for expert, take in (("sface", "first"), ("campplus", "first"), ("sface", "second")):
        half = embedding(expert, "zelda", take).vector.astype("<f2")
        found += [expert for vector in (half, half.astype("<f4")) if vector.tobytes()[:32] in files]
    return found


@pytest.fixture
def filled(library):
    for stem, parts in (("first", FIRST), ("second", SECOND), ("third", THIRD)):
        library.add(stem, *parts)
    library.enroll_face("Zelda Quarrington", "zelda")
    library.name("Zelda Quarrington", "Zelda Quarrington", ["Zeezee"])
    library.check()
    return library


def test_forgetting_erases_every_trace_and_nobody_else(filled):
    assert len(set(traces(filled))) == 7
    bo = filled.query("Bo Yu")
    filled.forget("Zeezee")
    assert traces(filled) == []
    assert filled.groups() == [("", [("third", 0)]), ("Bo Yu", [("first", 1), ("second", 0)])]
    assert [hit.person for hit in filled.query("Bo Yu")] == [hit.person for hit in bo]
    assert filled.where("Bo Yu", says="the weather") == [("first", 1)]
    assert filled.check().problems == ()


@pytest.mark.parametrize("kit", ["neural", "classic"])
def test_indexing_again_does_not_bring_them_back(filled, kit):
    filled.forget("Zeezee")
    filled.remove(["second"])
    for stem, parts in (("first", FIRST), ("second", SECOND), ("third", THIRD)):
        filled.add(stem, *parts, kit=kit, shift=0.2 if kit == "classic" else 0)
    assert traces(filled) == []
    assert len(filled.query()) == 3


def test_forgetting_cannot_be_undone(filled):
    filled.forget("Zeezee")
    with pytest.raises(RetrieveError, match="forget"):
        filled.undo()
    with pytest.raises(NobodyFound, match="no longer"):
        filled.query("p1")


def test_names_that_they_were_given_earlier_go_too(library):
    library.add("first", *FIRST)
    library.name("p1", "Zeezee Smith")
    library.name("p1", "Someone Else")
    library.forget("p1")
    assert traces(library) == []


def test_a_namesake_is_not_forgotten(library):
    library.add("one", part("a", "John Smith"))
    library.add("two", part("b", "John Smith"))
    library.forget("p1")
    assert library.where("John Smith") == [("two", 0)]


def test_someone_captioned_at_the_same_time_keeps_their_name(library):
    library.add("split", part("a", "Ann Lee", [0]), part("b", "Bo Lee", [0], "silent"))
    library.forget("Ann Lee")
    assert library.groups() == [("Bo Lee", [("split", 0)])]


def test_hits_that_were_split_off_them_stay(library):
    library.add("one", part("a", "Ann Lee", [0, 1, 2]))
    other = library.split("Ann Lee", [hit for hit in library.query() if hit.shot == 1])
    library.forget("Ann Lee")
    assert [(hit.person, hit.name, hit.shot) for hit in library.query()] == [(other.id, None, 1)]
