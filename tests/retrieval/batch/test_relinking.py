"""Relinking, through the real association."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from index.records.box import Box
from index.records.programme import Programme
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue, SubtitleTrack
from index.records.text import TextLine
from index.storage.serialisation import as_stored
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Hooks, Library, Options, Query
from retrieval.association import associate
from retrieval.batch import relinking
from tests.made_up import ROOT
from tests.retrieval.association.scenes import Scene


def strap(start, name, title):
    span = Span(start + 0.5, start + 3.5)
    return TextLine(name, Box(0.3, 0.7, 0.3, 0.06), span), TextLine(title, Box(0.3, 0.77, 0.2, 0.045), span)


def subtitled(*texts):
    cues = (SubtitleCue(Span(4 * n, 4 * n + 3.8), (CueLine(text),)) for n, text in enumerate(texts))
    return SubtitleTrack(tuple(cues))


def interview():
    scene = Scene().shot("ann", ann="speaks").shot("zelda", zelda="speaks").shot("zelda", ann="listens")
    return scene.shot("ann", ann="speaks", zelda="listens").evidence(
        text=(*strap(0, "Ann Harper", "Reporter"), *strap(4, "Zelda Quarrington", "Glassblower, Director")),
        subtitles=(
            subtitled(
                "ANN HARPER: Welcome.", "QUARRINGTON: I adore marmalade.", "On toast.", "HARPER: Thanks."
            ),
            subtitled("Bienvenue.", "J'adore la confiture.", "Sur du pain.", "Merci."),
        ),
    )


def headline():
    line = TextLine("Prize for Zelda Quarrington at last", Box(0.1, 0.8, 0.8, 0.06), Span(0, 4))
    return Scene().shot("bo", bo="speaks").evidence(text=(line,))


def add(library, stem, evidence, infer=associate):
    evidence = as_stored(evidence)
    with library._writing(create=True) as db:
        store(db, File(Path(f"/archive/{stem}.mp4"), stem, stem), "{}", evidence, infer(evidence))


def roles(library):
    return sorted((hit.video.id, hit.span, hit.person, hit.name, hit.role) for hit in library.query())


def test_relinking_gives_the_hits_of_indexing_without_the_video(tmp_path, monkeypatch):
    video = Path(shutil.copy(ROOT / "examples/studio.mp4", tmp_path))
    with Library(tmp_path / "library") as library:
        library.index([video], Options("classic"))
        hits = library.query()
        video.unlink()
        monkeypatch.setattr(relinking, "fingerprint", lambda: "another release")
        library.relink()
        assert library.query() == hits != []


def test_relinking_brings_better_inference_to_stored_videos(library):
    add(library, "interview", interview(), infer=lambda _: Programme(()))
    assert library.people() == []
    library.relink()
    assert {person.name for person in library.people()} == {"Ann Harper", "Zelda Quarrington"}
    assert len(library.query("Zelda Quarrington", Query(says="marmalade"))) == 1


def test_an_interrupted_relink_carries_on_where_it_stopped(library):
    for stem in "abc":
        add(library, stem, interview(), infer=lambda _: Programme(()))

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.relink(Hooks(interrupt))
    assert len({hit.video.id for hit in library.query()}) == 1
    steps = []
    library.relink(Hooks(steps.append))
    assert len(steps) == 2 + 1 and steps == sorted(steps) and steps[-1] == 1
    assert library.person("Ann Harper").videos == 3


def test_someone_who_is_forgotten_during_a_relink_stays_forgotten(library):
    for stem in "ab":
        add(library, stem, interview(), infer=lambda evidence: associate(evidence, without=["screen time"]))

    def forget_once(_):
        if not library.edits():
            library.forget("Zelda Quarrington")

    library.relink(Hooks(forget_once))
    assert "quarrington" not in repr([library.analysis(video) for video in library.videos()]).lower()


def test_edits_and_their_undoing_outlast_a_changed_programme(library):
    add(library, "interview", interview(), infer=lambda evidence: associate(replace(evidence, text=())))
    library.name("Ann Harper", "Annie Harper")
    other = library.split("Annie Harper", [hit for hit in library.query("Annie Harper") if hit.shot == 2])
    library.relink()
    assert [hit.shot for hit in library.query(other.id)] == [2]
    assert sorted(hit.shot for hit in library.query("Annie Harper")) == [0, 3]
    library.undo(), library.undo()
    assert sorted(hit.shot for hit in library.query("Ann Harper")) == [0, 2, 3]


@pytest.mark.parametrize("indexed_again", [False, True])
def test_a_forgotten_person_is_in_no_evidence_and_does_not_come_back(library, indexed_again):
    add(library, "interview", interview())
    add(library, "headline", headline())
    others = [hit for hit in roles(library) if hit[3] != "Zelda Quarrington"]
    library.forget("Zelda Quarrington")
    if indexed_again:
        add(library, "interview", interview())
        add(library, "headline", headline())
    library.relink()
    assert roles(library) == others
    assert len(library.query("Ann Harper", Query(says="welcome"))) == 1
    stored = repr([library.analysis(video) for video in library.videos()]).lower().encode()
    stored += b"".join(file.read_bytes() for file in library.folder.iterdir()).lower()
    traces = b"zelda", b"quarrington", b"glassblower", b"marmalade", b"toast", b"confiture"
    assert [word for word in traces if word in stored] == []
