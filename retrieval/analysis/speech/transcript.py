"""Add what is said to the evidence: all of it, or samples if those show that the subtitles have it."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil

from index.records.evidence import Evidence, Turn
from index.records.spans import Span, subtract, total, union
from index.records.stages import STAGES
from index.records.subtitles import SubtitleTrack
from retrieval.analysis.progress import Progress, Reporting
from retrieval.analysis.speech.cues import make_cues
from retrieval.analysis.speech.detection import find_speech
from retrieval.analysis.speech.inventions import is_invented_cue
from retrieval.analysis.speech.memory import memory_returned
from retrieval.analysis.speech.whisper import Encoded, Whisper, load_whisper
from retrieval.analysis.speech.windows import WINDOW_SECONDS, Window, pack, spread
from retrieval.analysis.speech.words import Word
from retrieval.association.subtitles.placing import subtitles_suffice
from retrieval.media.soundtrack import Soundtrack
from retrieval.models.whisper import prepared_whisper, speech_model
from retrieval.options import Options

# Four samples fill a window, and each window checks this much speech.
SAMPLE_SECONDS, SAMPLES_A_WINDOW, CHECKED_SECONDS = 7.0, 4, 300.0
# Windows decoded together. A step costs as much as three more windows, but each takes 70 MB.
BATCH = 5
# Whisper may stop early or skip a speaker. This much speech without words is tried once more, in shorter
# windows, where it is less apt to do the same again.
MISSED_SECONDS, RETRY_SECONDS = 3.0, 15.0
# A word's time includes the pause before it, so only this much of it counts.
LONGEST_WORD_SECONDS = 1.0
# The shares of the time gone by when the speech is found, and its samples and its first try are done.
FOUND, SAMPLED, TRIED = 0.03, 0.1, 0.95


def add_words(
    evidence: Evidence,
    find_turns: Callable[[], tuple[Turn, ...]],
    sound: Soundtrack,
    options: Options,
    workers: Executor,
    progress: Progress,
) -> Evidence:
    """The evidence with its turns and its words. Any words that were recognised before are replaced."""
    written = tuple(track for track in evidence.subtitles if not track.recogniser)
    stages = evidence.stages | {"speech": STAGES["speech"]}
    speech = find_speech(sound, Reporting(workers, progress, 0.0, FOUND))
    if not speech:
        return replace(evidence, turns=find_turns(), subtitles=written, stages=stages)

    def with_track(track: SubtitleTrack) -> Evidence:
        return replace(evidence, turns=turns.result(), subtitles=(*written, track), stages=stages)

    # The voices are many small tasks, which fill any core that the recogniser's few large ones leave idle.
    with ThreadPoolExecutor(1) as aside:
        turns = aside.submit(find_turns)
        whisper = load_whisper(prepared_whisper(options), options.threads or 1)
        listener = _Listener(whisper, sound, options, workers, progress)
        if written and total(speech) > WINDOW_SECONDS:
            samples = spread(speech, SAMPLES_A_WINDOW * ceil(total(speech) / CHECKED_SECONDS), SAMPLE_SECONDS)
            track = listener.track(listener.hear(samples, FOUND, SAMPLED), turns.result())
            if subtitles_suffice(sampled := with_track(replace(track, samples=(*samples,)))):
                return sampled
        heard = listener.hear(speech, SAMPLED, TRIED)
        covered = union((word.span for word, _ in heard), MISSED_SECONDS)
        missed = [span for span in subtract(speech, covered) if span.seconds >= MISSED_SECONDS]
        heard += listener.hear(missed, TRIED, 1.0, RETRY_SECONDS)
        return with_track(listener.track(heard, turns.result()))


@dataclass(frozen=True)
class _Listener:
    whisper: Whisper
    sound: Soundtrack
    options: Options
    workers: Executor
    progress: Progress

    def hear(
        self, speech: Sequence[Span], start: float, end: float, longest: float = WINDOW_SECONDS
    ) -> list[tuple[Word, str]]:
        """Each word on the file's clock, and its language. Progress goes from `start` to `end`."""

        def encode(window: Window) -> Encoded:
            return self.whisper.encode(window.read(self.sound))

        def decode(windows: list[Window], encoded: list[Future[Encoded]]) -> list[tuple[Word, str]]:
            hearings = self.whisper.hear([each.result() for each in encoded], self.options.language)
            return [
                (replace(word, span=_in_file(word.span, window)), hearing.language)
                for window, hearing in zip(windows, hearings, strict=True)
                for word in hearing.words
            ]

        def begun(batch: list[Window]) -> Future[list[tuple[Word, str]]]:
            return self.workers.submit(decode, batch, [self.workers.submit(encode, each) for each in batch])

        windows, heard = list(pack(speech, self.sound, longest)), []
        count = ceil(len(windows) / BATCH)
        batches = (windows[n * len(windows) // count : (n + 1) * len(windows) // count] for n in range(count))
        with memory_returned():
            # The next batches are encoded while these are decoded.
            running = deque(map(begun, islice(batches, 2 * self.whisper.at_once + 1)))
            for done in range(1, count + 1):
                heard += running.popleft().result()
                running.extend(map(begun, islice(batches, 1)))
                self.progress(start + (end - start) * done / count)
        return heard

    def track(self, heard: Sequence[tuple[Word, str]], turns: Sequence[Turn]) -> SubtitleTrack:
        words = sorted((word for word, _ in heard), key=lambda word: word.span.start)
        cues = tuple(cue for cue in make_cues(words, turns) if not is_invented_cue(cue))
        languages = Counter(language for _, language in heard)
        language = max(languages, key=languages.__getitem__, default=None)
        return SubtitleTrack(cues, aligned=True, recogniser=speech_model(self.options), language=language)


def _in_file(span: Span, window: Window) -> Span:
    """A word that lies across a joint is on the side that has more of it."""
    end = min(max(span.end, span.start + 0.01), window.seconds)
    start = min(max(span.start, end - LONGEST_WORD_SECONDS), end - 0.01)
    return max(window.in_file(Span(start, end)), key=lambda part: part.seconds)
