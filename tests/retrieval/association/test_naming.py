from index.records.mentions import Mention
from index.records.spans import Span
from tests.retrieval.association.scenes import ACROSS, LOWER_RIGHT, Scene


def test_small_caption_names_the_face_above_it_while_another_talks():
    scene = Scene().shot("ann", caption="Bob Ray", at=LOWER_RIGHT, ann="speaks", bob="listens")
    assert dict(scene.roles()) == {None: [(0, "speaking")], "Bob Ray": [(0, "silent")]}


def test_banner_names_whoever_speaks_throughout_it():
    scene = Scene().shot("bob", caption="Bob Ray", at=ACROSS, ann="listens", bob="speaks")
    assert ("Bob Ray", [(0, "speaking")]) in scene.roles()


def test_banner_over_silent_faces_is_only_a_suggestion():
    figures = Scene().shot(caption="Bob Ray", at=ACROSS, ann="listens", bob="listens").figures()
    assert [figure.naming for figure in figures] == [None, None]
    assert [figure.suggestions[0].name for figure in figures] == ["Bob Ray"] * 2


def test_caption_under_anothers_voice_names_neither_face_nor_voice():
    scene = Scene().shot("ann", ann="speaks").shot("ann", caption="Victoria Park", bob="listens")
    assert [name for name, _ in scene.roles()] == [None, None]


def test_text_that_recurs_over_different_speakers_is_not_a_name():
    scene = Scene()
    for who in ("ann", "bob", "cy"):
        scene.shot(who, caption="Victoria Park", **{who: "speaks"})
    assert [name for name, _ in scene.roles()] == [None] * 3


def test_different_written_names_are_different_people():
    scene = Scene().shot("ann", caption="Ann Lee", ann="speaks").shot("ann", caption="Amy Lee", ann="speaks")
    assert [name for name, _ in scene.roles()] == ["Ann Lee", "Amy Lee"]


def test_a_title_and_surname_is_the_same_person_as_the_full_name():
    scene = (
        Scene().shot("b", caption="President Obama", b="speaks").shot("b", caption="Barack Obama", b="speaks")
    )
    (figure,) = scene.figures()
    assert (figure.naming.name, figure.naming.description) == ("Barack Obama", "Title")


def test_speaker_file_outranks_a_caption():
    scene = Scene().shot("ann", caption="Other Name", label="Ann_Lee", ann="speaks")
    (figure,) = scene.figures()
    assert (figure.naming.name, figure.suggestions[0].name) == ("Ann Lee", "Other Name")


def test_speaker_whose_turns_all_lie_past_the_end_is_ignored():
    scene = Scene().shot("ann", ann="speaks")
    scene.mentions.append(Mention("Bob Ray", "speakers", Span(50, 54), 1.0, label="Bob_Ray"))
    assert scene.roles() == [(None, [(0, "speaking")])]


def test_subtitle_label_names_the_voice_and_not_the_face_shown():
    scene = Scene().shot("ann", ann="speaks").shot("ann", bob="listens")
    scene.mentions.append(Mention("Ann Lee", "subtitles", Span(4, 8), 0.9))
    assert [name for name, _ in scene.roles()] == ["Ann Lee", None]


def test_caption_over_a_lone_masked_speaker_names_them():
    scene = Scene().shot("ann", ann="speaks").shot("bob", caption="Bob Ray", bob="listens")
    assert [roles[0][0] for name, roles in scene.roles() if name == "Bob Ray"] == [1]


def test_caption_over_a_speaker_whom_the_reporter_dubs_names_the_face():
    scene = Scene().shot("ann", ann="speaks").shot("ann", caption="Bob Ray", bob="mouths")
    assert dict(scene.roles())["Bob Ray"] == [(1, "silent")]


def test_a_poster_does_not_take_the_name_of_the_speaker_beside_it():
    scene = Scene().shot("bob", caption="Bob Ray", poster="photo", bob="speaks")
    assert dict(scene.roles())["Bob Ray"] == [(0, "speaking")]


def test_a_face_under_a_new_name_each_time_keeps_none_and_stays_whole():
    scene = Scene()
    for name in ("Amy Lee", "Tom Hill", "Eve Stone", "Joe Black"):
        scene.shot("ann", caption=name, ann="speaks")
    assert [name for name, _ in scene.roles()] == [None]


def test_subtitle_labels_cancel_no_caption():
    scene = Scene().shot("ann", caption="Ann Lee", ann="speaks").shot("ann", ann="speaks")
    scene.mentions += [Mention("Tom Hill", "subtitles", Span(at, at + 2), 0.9) for at in (0, 2, 4)]
    assert [name for name, _ in scene.roles()] == ["Ann Lee"]


def test_a_guest_is_named_while_a_host_who_has_another_name_introduces_them():
    scene = Scene().shot("ann", caption="Ann Lee", ann="speaks").shot("ann", caption="Bob Ray", bob="listens")
    assert [name for name, _ in scene.roles()] == ["Ann Lee", "Bob Ray"]
