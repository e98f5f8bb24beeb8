from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.records.answers import STILL_PICTURE
from index.records.evidence import Recording, Turn
from index.records.spans import Span, total
from retrieval.association import associate, grouping
from retrieval.association.cooccurrences import find_cooccurrences
from retrieval.association.cues import gather_cues
from retrieval.association.grouping import group
from retrieval.association.lag import LagModel
from retrieval.association.nodes import Nodes
from tests.retrieval.association.scenes import LIPS, Scene, in_step


def test_synchrony_picks_the_speaker_of_two_talking_faces():
    scene = Scene().shot("ann", bob="mouths", ann="speaks")
    speaker = next(figure for figure in scene.figures() if figure.turns)
    assert [each.role for each in speaker.appearances] == ["speaking"]
    assert speaker.appearances[0].box.x > 0.5
    assert "synchrony" in speaker.appearances[0].cues


@pytest.mark.parametrize("lips", ["listens", "mouths", "photo"])
def test_reaction_shot_does_not_take_the_speakers_voice_or_name(lips):
    scene = Scene().shot("ann", caption="Ann Lee", ann="speaks").shot("ann", bob=lips)
    assert scene.roles() == [("Ann Lee", [(0, "speaking"), (1, "offscreen")]), (None, [(1, "silent")])]


def test_silent_appearance_is_found_by_face():
    scene = Scene().shot(ann="listens").shot("ann", caption="Ann Lee", ann="speaks")
    assert scene.roles() == [("Ann Lee", [(0, "silent"), (1, "speaking")])]


def test_unrecognisable_face_is_found_by_its_seat_in_the_same_view():
    scene = (
        Scene().shot("ann", view=1, ann="speaks").shot("bob", bob="speaks").shot("ann", view=1, blur="hidden")
    )
    assert (None, [(0, "speaking"), (2, "speaking")]) in scene.roles()


def test_narrator_who_is_never_seen_gets_no_face():
    scene = (
        Scene().shot("narrator", ann="mouths").shot("narrator", bob="mouths").shot("narrator", cy="hidden")
    )
    narrator = next(figure for figure in scene.figures() if figure.turns)
    assert not narrator.tracks
    assert [each.role for each in narrator.appearances] == ["offscreen"] * 3


def test_photograph_is_not_taken_for_the_speaker():
    assert sorted(Scene().shot("ann", seconds=8, bob="photo").roles()) == [
        (None, [(0, "offscreen")]),
        (None, [(0, "silent")]),
    ]


def test_dubbed_speech_falls_back_on_screen_time_and_keeps_its_voice_out_of_the_library():
    (figure,) = Scene().shot("dub", ann="mouths").shot("dub", ann="mouths").figures()
    assert [each.role for each in figure.appearances] == ["speaking"] * 2
    assert all(each.score < 0.9 for each in figure.appearances)
    assert [embedding.expert for embedding in figure.embeddings] == ["sface"]


def test_own_voice_over_is_both_silent_and_offscreen():
    scene = Scene().shot("ann", ann="speaks").shot("ann", ann="speaks").shot("ann", ann="listens")
    assert scene.roles() == [(None, [(0, "speaking"), (1, "speaking"), (2, "offscreen"), (2, "silent")])]


def test_speaking_face_joins_a_voice_that_sounds_different_in_the_field():
    assert len(Scene().shot("studio", ann="speaks").shot("field", ann="speaks").figures()) == 1


def test_speaking_faces_split_voices_that_sound_alike():
    scene = Scene().shot("same", ann="speaks").shot("same", bob="speaks")
    assert scene.roles() == [(None, [(0, "speaking")]), (None, [(1, "speaking")])]


def test_video_wall_is_one_person_but_lookalikes_in_one_frame_are_two():
    assert Scene().shot("ann", ann="speaks", ann_="speaks").roles() == [(None, [(0, "speaking")])]
    scene = Scene().shot("ann", ann="speaks", twin="listens")
    scene.tracks[1] = replace(scene.tracks[1], embeddings=(scene.embedding("sface", "ann", 0.95, noise=1.3),))
    assert len(scene.figures()) == 2


def test_passing_crowd_is_left_out():
    crowd = {f"extra{number}": "listens" for number in range(8)}
    assert Scene().shot("ann", caption="Ann Lee", ann="speaks").shot(
        "ann", ann="listens", **crowd
    ).roles() == [("Ann Lee", [(0, "speaking"), (1, "offscreen"), (1, "silent")])]


def test_speaker_labels_are_never_merged_or_split():
    scene = Scene().shot("same", label="a").shot("same", label="b").shot("other", label="a")
    assert [figure.turns for figure in scene.figures()] == [(0, 2), (1,)]


def spoken(*speech, seconds=20):
    scene = Scene().shot(seconds=seconds, ann="speaks").shot(bob="listens")
    scene.turns += [Turn(Span(*span), (scene.embedding("campplus", "ann", 0.8),)) for span in speech]
    return sorted((each.span.start, each.span.end, each.role) for each in scene.figures()[0].appearances)


def test_short_pauses_and_quiet_edges_belong_to_the_hit():
    assert spoken((1.5, 8), (9.5, 18.5)) == [(0, 20, "speaking")]


def test_long_pauses_split_the_hit():
    assert spoken((3, 8), (11, 20)) == [
        (0, 3, "silent"),
        (3, 8, "speaking"),
        (8, 11, "silent"),
        (11, 20, "speaking"),
    ]


def test_a_word_spilling_over_the_cut_makes_no_hit():
    assert spoken((0, 20.4)) == [(0, 20, "speaking")]
    assert spoken((0, 20.8)) == [(0, 20, "speaking"), (20, 20.8, "offscreen")]


people = st.sampled_from(["ann", "bob", "cy"])
shots = st.tuples(st.none() | people, st.floats(0.4, 9), st.dictionaries(people, st.sampled_from(list(LIPS))))


@settings(max_examples=40)
@given(st.lists(shots, min_size=1, max_size=6))
def test_hits_stay_in_their_shot_and_speaking_excludes_the_other_roles(script):
    scene = Scene()
    for voice, seconds, faces in script:
        scene.shot(voice, seconds, **faces)
    for figure in scene.figures():
        for each in figure.appearances:
            assert each.span.within(scene.shots[each.shot].span) == each.span
            assert 0 <= each.score <= 1
            assert (each.box is None) == (each.role == "offscreen")
        for other in ("silent", "offscreen"):
            spans = [each.span for each in figure.appearances if each.role in ("speaking", other)]
            assert total(spans) == pytest.approx(sum(span.seconds for span in spans))


def test_a_long_programme_keeps_one_host_throughout():
    scene = Scene()
    for guest in range(70):
        scene.shot("host", host="speaks").shot(guest, **{f"guest{guest}": "speaks"})
        scene.shot("host", **{f"guest{guest}": "listens"}).shot(guest, host="listens")
    host, *guests = scene.figures()
    assert (len(host.tracks), len(host.turns), len(guests)) == (140, 140, 70)


def test_joining_neighbours_first_gives_the_same_people(monkeypatch):
    scene = Scene()
    for who in ["ann", "bob", "cyd", "ann", "dee", "bob"] * 4:
        scene.shot(who, **{who: "speaks"})
    at_once = scene.roles()
    monkeypatch.setattr(grouping, "NEIGHBOURHOODS", ((5, grouping.PLAIN), (20, 0.0)))
    assert scene.roles() == at_once and len(at_once) == 4


def test_unrecognisable_face_is_kept_only_if_it_stays():
    assert Scene().shot(seconds=3, ann="hidden").roles() == []
    assert Scene().shot(seconds=30, ann="hidden").roles() == [(None, [(0, "silent")])]


def test_a_node_of_another_kind_finds_its_person_by_its_embeddings():
    scene = Scene().shot("ann", ann="speaks").shot("bob", bob="speaks")
    photo = SimpleNamespace(span=Span(8, 9), embeddings=(scene.embedding("sface", "bob", 0.9, noise=0.4),))
    nodes = Nodes(scene.tracks, scene.turns, [photo])
    cues = gather_cues(nodes, find_cooccurrences(nodes, LagModel(scene.tracks)), scene.shots)
    assert group(cues, nodes).tolist() == [0, 1, 0, 1, 1]


def test_lips_count_although_the_clip_is_too_short_to_settle_its_lag():
    scene = Scene().shot("ann", seconds=1.5, bob="mouths", ann="speaks")
    scene.tracks[1] = replace(scene.tracks[1], agreement=in_step(np.full(38, 0.38), lag=6))
    speaker = next(figure for figure in scene.figures() if figure.turns)
    assert speaker.tracks == (1,)


def test_one_wrong_label_of_a_diarizer_does_not_silence_a_speaking_face():
    scene = Scene().shot("ann", ann="speaks").shot("bob", bob="speaks").shot("ann", ann="speaks")
    scene.turns = [replace(turn, cluster=n) for turn, n in zip(scene.turns, (0, 1, 1), strict=True)]
    assert scene.roles() == [(None, [(0, "speaking"), (2, "speaking")]), (None, [(1, "speaking")])]


def test_a_portrait_beside_the_speaker_is_silent_and_says_that_it_is_still():
    speaker, portrait = Scene().shot("ann", ann="speaks", bob="photo").figures()
    assert (speaker.turns, portrait.turns) == ((0,), ())
    assert [STILL_PICTURE in figure.appearances[0].cues for figure in (speaker, portrait)] == [False, True]


def test_nobody_is_seen_where_the_picture_was_lost():
    evidence = Scene().shot(seconds=20, ann="listens").evidence()
    (figure,) = associate(replace(evidence, recording=Recording(20, lost=(Span(5, 12),)))).figures
    assert [each.span for each in figure.appearances] == [Span(0, 5), Span(12, 20)]


def test_the_classic_kit_is_not_sure_of_a_voice_where_it_finds_no_face():
    evidence = replace(Scene().shot("ann").evidence(), recording=Recording(4, 640, 360))
    neural, classic = (associate(replace(evidence, kit=kit)).figures[0] for kit in ("neural", "classic"))
    assert classic.appearances[0].score < 0.8 < neural.appearances[0].score


def test_a_laugh_track_is_nobody():
    scene = Scene().shot("ann", ann="speaks").shot("laughter").shot("laughter")
    scene.turns[1:] = [replace(turn, noise=0.8) for turn in scene.turns[1:]]
    assert scene.roles() == [(None, [(0, "speaking")])]


def test_a_caption_gives_a_masked_face_the_voice_that_is_heard_during_it():
    scene = Scene().shot("ann", seconds=8, caption="Ann Lee", ann="hidden")
    assert scene.roles() == [("Ann Lee", [(0, "speaking")])]
