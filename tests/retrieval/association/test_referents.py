from dataclasses import replace

from index.records.subtitles import CueLine, SubtitleCue, SubtitleTrack
from retrieval.association import associate
from tests.retrieval.association.scenes import Scene


def programme(*lines, certainty=0.98, caption=None):
    """Each line is "voice: words", and is recognised. The caption is over a face that never speaks."""
    scene, cues = Scene(), []
    for line in lines:
        voice, _, text = line.partition(": ")
        count = len(text.split())
        span = scene.shot(voice, seconds=max(3.0, count / 2.5)).shots[-1].span
        starts = tuple(span.start + span.seconds * n / count for n in range(count))
        cues.append(SubtitleCue(span, (CueLine(text, None, starts, (certainty,) * count),)))
    evidence = scene.evidence(subtitles=(SubtitleTrack(tuple(cues), aligned=True, recogniser="base"),))
    if caption:
        shown = Scene().shot(caption=caption, nobody="listens").mentions[0]
        evidence = replace(evidence, judged=(replace(shown, span=replace(shown.span, start=900, end=904)),))
    return associate(evidence)


def names(*lines, **how):
    """In the order in which the voices are first heard."""
    return [figure.naming and figure.naming.name for figure in programme(*lines, **how).figures]


def test_names_go_to_the_speaker_the_next_one_and_the_one_before():
    found = programme(
        "a: I'm Laura Bennett. Peter Walsh has resigned. Martin Hughes reports.",
        "b: The letter came at noon.",
        "a: And now to the floods.",
        "c: The water is still rising.",
        "a: Thank you, Alice Turner.",
    )
    assert [figure.naming.name for figure in found.figures] == [
        "Laura Bennett",
        "Martin Hughes",
        "Alice Turner",
    ]
    assert [(each.name, each.referent, each.confidence > 0.5) for each in found.mentions] == [
        ("Laura Bennett", "speaker", True),
        ("Peter Walsh", None, False),
        ("Martin Hughes", "next", True),
        ("Alice Turner", "previous", True),
    ]


def test_a_sign_off_names_the_reporter():
    report = "b: The water reached these houses at dawn. Daniel Brooks, Valley News, Leeds."
    assert names("a: Floods have closed three roads.", report, "a: Now the markets.") == [
        None,
        "Daniel Brooks",
    ]


def test_thanks_pass_over_an_interviewee_to_the_reporter_who_was_introduced():
    lines = (
        "a: Sophie Turner has the story.",
        "b: The pier is gone.",
        "c: It was my whole life, and it is gone.",
    )
    assert names(*lines, "a: Sophie Turner, thank you.") == [None, "Sophie Turner", None]


def test_a_first_name_is_not_taken_for_someone_in_the_news():
    found = programme("a: David Clarke has resigned. David, what happens now?", "b: There will be a vote.")
    assert [figure.naming for figure in found.figures] == [None, None]
    assert [each.name for each in found.figures[1].suggestions] == ["David"]


def test_a_first_name_picks_one_of_two_guests():
    opening = "a: With me are David Foster and Emma Wilson. Emma, was this a surprise?"
    assert names(opening, "b: Not at all.", "a: David, do you agree?", "c: No.") == [
        None,
        "Emma Wilson",
        "David Foster",
    ]


def test_someone_who_speaks_of_a_name_does_not_take_it():
    assert names("a: Here's Robert Hayes.", "b: Robert Hayes was the kindest man I ever met.") == [None, None]


def test_a_doubtful_spelling_is_suggested_unless_the_video_writes_the_name():
    lines = "a: Maria Koster reports.", "b: The vote is tonight."
    figure = programme(*lines, certainty=0.5).figures[1]
    assert (figure.naming, [each.name for each in figure.suggestions]) == (None, ["Maria Koster"])
    assert names(*lines, certainty=0.5, caption="Maria Castro") == [None, "Maria Castro"]


def test_subtitles_are_read_as_recognised_words_are():
    scene = Scene().shot("a").shot("b").shot("a")
    texts = "GOOD EVENING. SARAH OKONKWO REPORTS.", "THE VOTE IS TONIGHT.", "MORE LATER."
    cues = tuple(
        SubtitleCue(shot.span, (CueLine(text),)) for shot, text in zip(scene.shots, texts, strict=True)
    )
    figures = associate(scene.evidence(subtitles=(SubtitleTrack(cues),))).figures
    assert [figure.naming and figure.naming.name for figure in figures] == [None, "Sarah Okonkwo"]
