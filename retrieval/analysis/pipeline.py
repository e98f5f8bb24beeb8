"""From a file to its evidence, in one decode."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from index.records.evidence import Evidence, Shot, Turn
from index.records.stages import STAGES
from retrieval.analysis.faces.tracker import FaceTracker, Tracklet
from retrieval.analysis.faces.tracks import make_tracks
from retrieval.analysis.gait.walks import WalkFinder, in_shots, without_busts
from retrieval.analysis.kits import Kit, load_kit
from retrieval.analysis.lips.changes import continuations, speaker_changes
from retrieval.analysis.lips.reading import LipReading
from retrieval.analysis.prefetch import prefetch
from retrieval.analysis.progress import Progress, Reporting, between, side_by_side
from retrieval.analysis.shots.cuts import ShotFinder
from retrieval.analysis.text.reader import TextReader
from retrieval.analysis.voices.turns import cut_turns, describe_turns
from retrieval.association.lag import find_lags
from retrieval.association.subtitles.placing import place_turns
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.options import Options
from retrieval.sidecars.find import is_subtitles
from retrieval.sidecars.speakers.files import given_turns
from retrieval.sidecars.subtitles.tracks import sidecar_tracks, tracks_inside

# The shares of the time that pictures, voices and words take, and the part of the voices' that finds them.
PICTURES, VOICES, WORDS, FINDING = 0.5, 0.1, 0.4, 0.4
# When only words are added, decoding the sound is this share.
SPOOLED = 0.05
# The share that a rig's hull takes.
CARVED = 0.8
FRAMES_A_REPORT = 25


def analyse(path: Path, options: Options, progress: Progress = lambda _: None) -> Evidence:
    """Observe shots, faces, lips, voices, text and words. `progress` is told the share that is done."""
    seeing, hearing, recognising = side_by_side(progress, PICTURES, VOICES, WORDS * bool(options.transcribe))
    with _workplace(options) as (sound, workers):
        evidence, given = _see(path, sound, options, workers, seeing)
        find_turns = partial(_find_turns, evidence, given, sound, options, workers, hearing)
        if options.transcribe:
            evidence = _with_words(evidence, find_turns, sound, options, workers, recognising)
        else:
            evidence = replace(evidence, turns=find_turns())
    progress(1.0)
    return evidence


def analyse_sound(path: Path, evidence: Evidence, options: Options, progress: Progress) -> Evidence:
    """Add the words to evidence that was made without them. No picture is decoded."""
    seconds, recognising = evidence.recording.seconds, between(progress, SPOOLED, 1.0)
    with _workplace(options) as (sound, workers):
        with Media(path, 1, options.audio_track) as media:
            media.decode_sound(sound, lambda done: progress(SPOOLED * min(1.0, done / seconds)))
        worded = _with_words(evidence, lambda: evidence.turns, sound, options, workers, recognising)
    progress(1.0)
    return worded


@contextmanager
def _workplace(options: Options) -> Iterator[tuple[Soundtrack, Executor]]:
    # The cores are shared out here, so libraries must not start threads of their own.
    cv2.setNumThreads(1)
    with Soundtrack() as sound, ThreadPoolExecutor(_threads(options)) as workers, threadpool_limits(1):
        yield sound, workers


def _threads(options: Options) -> int:
    return options.threads or os.cpu_count() or 1


def _with_words(
    evidence: Evidence,
    find_turns: Callable[[], tuple[Turn, ...]],
    sound: Soundtrack,
    options: Options,
    workers: Executor,
    progress: Progress,
) -> Evidence:
    # Imported here, so that a run without the recogniser does not pay for it.
    from retrieval.analysis.speech.transcript import add_words

    return add_words(
        evidence, find_turns, sound, replace(options, threads=_threads(options)), workers, progress
    )


def _see(
    path: Path, sound: Soundtrack, options: Options, workers: Executor, progress: Progress
) -> tuple[Evidence, list[Turn] | None]:
    """All the evidence but turns and words, and the turns of any speaker file."""
    with Media(path, _threads(options), options.audio_track) as media:
        kit, walks = load_kit(options), []
        if options.rig:
            from retrieval.analysis.gait.rig.watching import rig_walks
            from retrieval.sidecars.rigs import read_rig

            walks = rig_walks(read_rig(options.rig), kit, between(progress, 0.0, CARVED))
            progress = between(progress, CARVED, 1.0)
        reader = TextReader(workers) if options.captions else None
        walk_finder = WalkFinder() if options.gait and not options.rig else None
        shots, tracklets = _watch(media, sound, kit, reader, walk_finder, workers, progress)
        recording, inside = media.recording, tracks_inside(media.text_tracks)
    given = given_turns(path, options, recording.timecode)
    beside = sidecar_tracks(path, options, recording.timecode)

    tracks = make_tracks(tracklets, shots, kit.synchrony, sound, workers)
    walks = in_shots(without_busts(walk_finder.finish(), tracks) if walk_finder else walks, shots)
    text = reader.finish() if reader else []
    subtitles = [track for track in (*beside, *inside) if track.cues]
    seen = recording.width
    ran = {"shots": seen, "faces": seen, "lips": tracks, "text": seen and reader, "subtitles": subtitles}
    ran["gait"] = seen and (options.gait or bool(options.rig))
    stages = {stage: version for stage, version in STAGES.items() if ran.get(stage, stage != "speech")}
    found = (*shots,), (*tracks,), (), (*text,), (*subtitles,)
    return Evidence(recording, kit.name, *found, stages=stages, walks=(*walks,)), given


def _find_turns(
    evidence: Evidence,
    given: list[Turn] | None,
    sound: Soundtrack,
    options: Options,
    workers: Executor,
    progress: Progress,
) -> tuple[Turn, ...]:
    """Where a turn ends, and whether its voice needs describing, depend on whose lips make it."""
    kit, tracks, lags = load_kit(options), evidence.tracks, find_lags(evidence.tracks)
    boundaries = [shot.span.start for shot in evidence.shots], speaker_changes(tracks, lags)

    def listen(speech: list[Turn] | None) -> list[Turn]:
        if speech is None:
            speech = kit.speech_detector.detect(sound, Reporting(workers, progress, 0.0, FINDING))
        turns = cut_turns(speech, *boundaries, evidence.recording.seconds)
        reporting = Reporting(workers, progress, FINDING, 1.0)
        return describe_turns(
            turns, sound, kit.voice_describer, reporting, continuations(tracks, lags, turns)
        )

    if given and is_subtitles(options.speakers):
        given = place_turns(given, evidence.recording, listen(None), evidence.shots)
    return (*listen(given),)


def _watch(
    media: Media,
    sound: Soundtrack,
    kit: Kit,
    reader: TextReader | None,
    walk_finder: WalkFinder | None,
    workers: Executor,
    progress: Progress,
) -> tuple[list[Shot], list[Tracklet[LipReading]]]:
    """The one decode: every frame goes to shots, faces and text, and the sound is spooled."""
    shot_finder = ShotFinder()
    tracker = FaceTracker(kit.face_detector, kit.face_describer, workers, lambda: LipReading(kit.synchrony))
    with prefetch(shot_finder.mark_cuts(media.decode(sound))) as frames:
        for number, (frame, starts_shot) in enumerate(frames):
            tracker.process_frame(frame, starts_shot)
            if reader:
                reader.process_frame(frame, tracker.boxes)
            if walk_finder:
                walk_finder.process_frame(frame, starts_shot)
            if number % FRAMES_A_REPORT == 0:
                progress(frame.time / max(media.recording.seconds, frame.time + 1))
    return shot_finder.finish(media.recording.seconds), tracker.finish(media.recording.seconds)
