"""From a file to its evidence, in one decode."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from index.evidence import Evidence, Turn
from retrieval.faces.tracker import FaceTracker
from retrieval.faces.tracks import make_tracks
from retrieval.kits import load_kit
from retrieval.lips.changes import speaker_changes
from retrieval.lips.lag import hear
from retrieval.lips.reading import LipReading
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.names.captions import CaptionReader
from retrieval.names.mentions import find_mentions
from retrieval.options import Options
from retrieval.prefetch import prefetch
from retrieval.shots.cuts import ShotFinder
from retrieval.sidecars.find import is_subtitles
from retrieval.sidecars.speakers import read_speakers
from retrieval.sidecars.subtitles import place_subtitles, place_turns, read_subtitles
from retrieval.voices.turns import cut_turns, describe_turns

# The shares of the time gone by when the pictures are done, and when the speech has been found.
WATCHED, LISTENED = 0.85, 0.93


def analyse(path: Path, options: Options, progress: Callable[[float], None] = lambda _: None) -> Evidence:
    """Observe shots, faces, lips, voices and names. `progress` is told the share that is done."""
    threads = options.threads or os.cpu_count() or 1
    # The cores are shared out here, so libraries must not start threads of their own.
    cv2.setNumThreads(1)
    with (
        Media(path, threads, options.audio_track) as media,
        Soundtrack() as soundtrack,
        ThreadPoolExecutor(threads) as workers,
        threadpool_limits(1),
    ):
        given, mentions = read_speakers(path, options.speakers) or (None, [])
        beside = read_subtitles(path, options.speakers)
        kit = load_kit(options)
        shot_finder, captions = ShotFinder(), CaptionReader(workers)
        tracker = FaceTracker(
            kit.face_detector, kit.face_describer, workers, lambda: LipReading(kit.synchrony)
        )

        expected = media.recording.seconds or float("inf")
        with prefetch(shot_finder.mark_cuts(media.decode(soundtrack))) as frames:
            for frame, starts_shot in frames:
                tracker.process_frame(frame, starts_shot)
                if options.captions:
                    captions.process_frame(frame, tracker.boxes)
                progress(WATCHED * min(1.0, frame.time / expected))

        seconds = media.recording.seconds
        shots, trails = shot_finder.finish(seconds), tracker.finish(seconds)
        tracks, lag = (
            make_tracks(trails, shots, hear(kit.synchrony, soundtrack, seconds, workers))
            if trails
            else ([], 0.0)
        )

        def listen(speech: list[Turn] | None) -> list[Turn]:
            if speech is None:
                speech = kit.speech_detector.detect(soundtrack, workers)
            progress(LISTENED)
            turns = cut_turns(speech, [shot.span.start for shot in shots], speaker_changes(tracks))
            return describe_turns(turns, soundtrack, kit.voice_describer, workers)

        if given and is_subtitles(options.speakers):
            given = place_turns(given, media.recording, listen(None), shots)
        turns = listen(given)
        subtitles, named = place_subtitles(beside, media.text_tracks, media.recording, turns, shots)
        mentions += named + find_mentions(captions.finish(), shots, seconds)
        progress(1.0)
        return Evidence(
            media.recording,
            kit.name,
            tuple(shots),
            tuple(tracks),
            tuple(turns),
            tuple(mentions),
            lag,
            tuple(subtitles),
        )
