"""From a file to its evidence, in one decode."""

import os
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from index.evidence import Evidence, Shot, Turn
from retrieval.faces.tracker import FaceTracker, Trail
from retrieval.faces.tracks import make_tracks
from retrieval.kits import Kit, load_kit
from retrieval.lips.changes import continuations, speaker_changes
from retrieval.lips.reading import LipReading
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.names.captions import CaptionReader
from retrieval.names.mentions import find_mentions
from retrieval.options import Options
from retrieval.prefetch import prefetch
from retrieval.progress import Reporting
from retrieval.shots.cuts import ShotFinder
from retrieval.sidecars.find import is_subtitles
from retrieval.sidecars.speakers import read_speakers
from retrieval.sidecars.subtitles import place_subtitles, place_turns, read_subtitles
from retrieval.voices.turns import cut_turns, describe_turns

# The shares of the time gone by when the pictures are done, and when the speech has been found.
WATCHED, LISTENED = 0.85, 0.91
FRAMES_A_REPORT = 25

Progress = Callable[[float], None]


def analyse(path: Path, options: Options, progress: Progress = lambda _: None) -> Evidence:
    """Observe shots, faces, lips, voices and names. `progress` is told the share that is done."""
    threads = options.threads or os.cpu_count() or 1
    # The cores are shared out here, so libraries must not start threads of their own.
    cv2.setNumThreads(1)
    with (
        Media(path, threads, options.audio_track) as media,
        Soundtrack() as sound,
        ThreadPoolExecutor(threads) as workers,
        threadpool_limits(1),
    ):
        given, mentions = read_speakers(path, options.speakers) or (None, [])
        beside = read_subtitles(path, options.speakers)
        kit = load_kit(options)
        captions = CaptionReader(workers) if options.captions else None
        shots, trails = _watch(media, sound, kit, captions, workers, progress)
        recording = media.recording

        tracks, lag = make_tracks(trails, shots, kit.synchrony, sound, workers)
        boundaries = [shot.span.start for shot in shots], speaker_changes(tracks)

        def listen(speech: list[Turn] | None) -> list[Turn]:
            if speech is None:
                speech = kit.speech_detector.detect(sound, Reporting(workers, progress, WATCHED, LISTENED))
            turns = cut_turns(speech, *boundaries, recording.seconds)
            reporting = Reporting(workers, progress, LISTENED, 1.0)
            return describe_turns(turns, sound, kit.voice_describer, reporting, continuations(tracks, turns))

        if given and is_subtitles(options.speakers):
            given = place_turns(given, recording, listen(None), shots)
        turns = listen(given)

        subtitles, named = place_subtitles(beside, media.text_tracks, recording, turns, shots)
        mentions += named + (find_mentions(captions.finish(), shots, recording.seconds) if captions else [])
        progress(1.0)
        return Evidence(
            recording, kit.name, (*shots,), (*tracks,), (*turns,), (*mentions,), lag, (*subtitles,)
        )


def _watch(
    media: Media,
    sound: Soundtrack,
    kit: Kit,
    captions: CaptionReader | None,
    workers: Executor,
    progress: Progress,
) -> tuple[list[Shot], list[Trail[LipReading]]]:
    """The one decode: every frame goes to shots, faces and captions, and the sound is spooled."""
    shot_finder = ShotFinder()
    tracker = FaceTracker(kit.face_detector, kit.face_describer, workers, lambda: LipReading(kit.synchrony))
    with prefetch(shot_finder.mark_cuts(media.decode(sound))) as frames:
        for number, (frame, starts_shot) in enumerate(frames):
            tracker.process_frame(frame, starts_shot)
            if captions:
                captions.process_frame(frame, tracker.boxes)
            if number % FRAMES_A_REPORT == 0:
                progress(WATCHED * frame.time / max(media.recording.seconds, frame.time + 1))
    return shot_finder.finish(media.recording.seconds), tracker.finish(media.recording.seconds)
