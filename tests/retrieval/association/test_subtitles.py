import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.records.evidence import Embedding, Evidence, Recording, Shot, Turn
from index.records.spans import Span
from retrieval.association.subtitles.placing import find_script, place_turns
from retrieval.sidecars.subtitles.cues import tagged_cue
from retrieval.sidecars.subtitles.tracks import as_track

NAMES = ["Ann Lee", "Bob Marsh", "Carla Diaz", "David Okafor"]


def conversation(count=30, seed=0):
    """Turns with no pause between them, so that only the voices show where the speaker changes."""
    chance, turns, speaker = random.Random(seed), [], 0
    for _ in range(count):
        start = turns[-1].span.end if turns else 0.0
        speaker = (speaker + chance.randrange(1, 4)) % 4
        voice = Embedding("campplus", np.eye(4, dtype=np.float32)[speaker], 1.0)
        for _ in range(2):
            turns.append(Turn(Span(start, start := start + chance.uniform(1, 4)), (voice,), NAMES[speaker]))
    return turns


def subtitled(turns, lag):
    cues = []
    for place, turn in enumerate(turns):
        late = lag(turn.span.start)
        label = "" if place % 2 else f">> {turn.label.upper()}: "
        cues.append(tagged_cue(Span(turn.span.start + late, turn.span.end + late), f"{label}Line {place}."))
    return as_track(cues)


def setting(turns, timecode=None):
    seconds = turns[-1].span.end
    heard = [replace(turn, label=None) for turn in turns]
    return Recording(seconds, timecode=timecode), heard, [Shot(Span(0, seconds), 0)]


def place_subtitles(tracks, recording, turns, shots):
    script = find_script(Evidence(recording, "neural", (*shots,), turns=(*turns,), subtitles=(*tracks,)))
    return script.subtitles, script.mentions


def share_named_right(mentions, turns):
    firm = [mention for mention in mentions if mention.confidence > 0.5]
    right = [m.name == max(turns, key=lambda turn: turn.span.overlap(m.span)).label for m in firm]
    return sum(right) / (len(turns) / 2)


@settings(max_examples=25)
@given(st.just(0.0) | st.floats(1, 15), st.integers(0, 1000))
def test_lag_is_taken_out(lag, seed):
    turns = conversation(seed=seed)
    subtitles, mentions = place_subtitles([subtitled(turns, lambda _: lag)], *setting(turns))
    assert [each.span.start for each in subtitles] == pytest.approx([t.span.start for t in turns], abs=0.2)
    assert share_named_right(mentions, turns) == 1


def test_lag_may_change_during_the_programme():
    turns = conversation(80)
    _, mentions = place_subtitles([subtitled(turns, lambda time: 7.0 * (time > 200))], *setting(turns))
    assert share_named_right(mentions, turns) > 0.9


def test_subtitles_of_another_programme_name_nobody():
    _, mentions = place_subtitles([subtitled(conversation(seed=1), lambda _: 5)], *setting(conversation()))
    assert max(mention.confidence for mention in mentions) < 0.15


@pytest.mark.parametrize(("timecode", "origin"), [(None, 36000), ("09:59:30:00", 35970)])
def test_subtitles_may_count_from_the_tapes_timecode(timecode, origin):
    turns = conversation()
    _, mentions = place_subtitles([subtitled(turns, lambda _: origin)], *setting(turns, timecode))
    assert share_named_right(mentions, turns) == 1


@pytest.mark.parametrize("timecode", [None, "10:00:00:00"])
@pytest.mark.parametrize("first", [36000.5, 35998.0])
def test_a_tapes_label_at_zero_loses_nothing(timecode, first):
    texts = {0.0: "TAPE 4711 ENG", first: "Good evening.", 36012.0: "We found the lost reels."}
    track = as_track(tagged_cue(Span(at, at + (4 if at else 0.32)), text) for at, text in texts.items())
    subtitles, _ = place_subtitles([track], Recording(30.0, timecode=timecode), [], [Shot(Span(0, 30), 0)])
    assert [each.text for each in subtitles] == ["Good evening.", "We found the lost reels."]
    assert subtitles[1].span == Span(12, 16)


@pytest.mark.parametrize(("labels", "believed"), [("ABABAB", True), ("ABBAAB", False)])
def test_labels_must_agree_with_the_voices_as_well_as_start_near_a_change(labels, believed):
    voices = [Embedding("campplus", vector, 1.0) for vector in np.eye(2, dtype=np.float32)]
    turns = [Turn(Span(2.5 * n, 2.5 * n + 2.5), (voices[n // 2 % 2],)) for n in range(12)]
    cues = (
        tagged_cue(Span(5 * n + n % 2, 5 * n + 5), f">> {NAMES['AB'.index(label)].upper()}: Words.")
        for n, label in enumerate(labels)
    )
    _, mentions = place_subtitles([as_track(cues)], *setting(turns))
    assert (max(mention.confidence for mention in mentions) > 0.5) == believed


def test_subtitles_that_name_speakers_are_preferred():
    turns = conversation()
    plain = as_track([tagged_cue(Span(0, 2), "Bonsoir.")])
    subtitles, _ = place_subtitles([plain, subtitled(turns, lambda _: 0)], *setting(turns))
    assert subtitles[0].text == "Line 0."


def test_late_speaker_file_is_moved_onto_the_voices():
    turns = conversation()
    late = [Turn(Span(turn.span.start + 5, turn.span.end + 5), label=turn.label) for turn in turns]
    moved = place_turns(late, *setting(turns))
    assert [turn.span.end for turn in moved] == pytest.approx([turn.span.end for turn in turns], abs=0.2)


@pytest.mark.parametrize(("mark", "end"), [(">> ", 6), ("- ", 4)])
def test_label_outlasts_its_sentence_only_where_every_change_is_marked(mark, end):
    texts = [f"{mark}ANN LEE: Good evening", "and welcome.", "Who says this?", f"{mark}Not Ann."]
    words = as_track(tagged_cue(Span(2 * n, 2 * n + 2), text) for n, text in enumerate(texts))
    turns = [Turn(Span(0, 8))]
    _, mentions = place_subtitles([words], *setting(turns))
    assert [mention.span for mention in mentions] == [Span(0, end)]


def test_silent_file_keeps_its_words():
    words = as_track([tagged_cue(Span(1, 2), "Hello.")])
    subtitles, _ = place_subtitles([words], Recording(5.0), [], [Shot(Span(0, 5), 0)])
    assert [(each.span, each.text) for each in subtitles] == [(Span(1, 2), "Hello.")]
