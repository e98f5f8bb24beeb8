"""Whisper, run by faster-whisper: from windows of sound to timed words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from ctranslate2 import StorageView
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from index.errors import RetrieveError
from index.records.evidence import Floats
from index.records.spans import Span
from retrieval.analysis.speech.inventions import before_loop, is_invented
from retrieval.analysis.speech.words import Word
from retrieval.media.soundtrack import SAMPLE_RATE
from retrieval.models.running import Network
from retrieval.models.whisper import ENCODER

# The batches of one file that may be decoded at once. Each takes about 350 MB.
MOST_AT_ONCE = 4
# A window has its own language if it is this long and this sure, and so many tokens of it make sense.
# Otherwise it takes its neighbours'.
OWN_LANGUAGE_SECONDS, OWN_LANGUAGE_CHANCE, FIRST_TOKENS = 10.0, 0.9, 12
# One state in so many tells the language as well as all do.
LANGUAGE_STEP = 4
# Words with a mean probability below this are decoded again, in any other language that is this likely.
# Whisper takes some British voices for Welsh.
DOUBTFUL, OTHER_LANGUAGE_CHANCE = 0.6, 0.1
# They also get a beam search, if the window is short enough for that to cost little.
BEAM, BEAM_SECONDS = 4, 12.0


@dataclass(frozen=True)
class Hearing:
    language: str
    # On the window's clock.
    words: list[Word]

    @property
    def certainty(self) -> float:
        return fmean([word.certainty for word in self.words if not word.is_mark] or [0.0])


@dataclass(frozen=True, eq=False)
class Encoded:
    states: Floats
    seconds: float

    @property
    def view(self) -> StorageView:
        return StorageView.from_array(self.states)


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        # Encoding takes as long as decoding, so it gets half of the cores.
        self.at_once = min((threads + 1) // 2, MOST_AT_ONCE)
        # A model that came ready for faster-whisper has only its own, slower encoder.
        self._encoder = Network(lambda: folder / ENCODER) if (folder / ENCODER).is_file() else None
        try:
            self._model = WhisperModel(
                str(folder),
                device="cpu",
                compute_type="int8",
                cpu_threads=1,
                num_workers=self.at_once,
            )
        # The tokenizer's errors have no narrower base.
        except Exception as error:
            raise RetrieveError(
                f"{folder}: not a usable speech model. Delete it or copy it again."
            ) from error

    def hear(self, windows: Sequence[Encoded], language: str | None) -> list[Hearing]:
        if language and not self._knows(language):
            raise RetrieveError(
                f"This speech model does not know the language {language}. Choose another model."
            )
        languages = [[language]] * len(windows) if language else self._languages(windows)
        hearings = self._decode(windows, [likeliest for likeliest, *_ in languages])
        for n, (window, (likeliest, *others)) in enumerate(zip(windows, languages, strict=True)):
            if hearings[n].certainty < DOUBTFUL:
                tries = [hearings[n], *(each for other in others for each in self._decode([window], [other]))]
                if window.seconds < BEAM_SECONDS:
                    tries += self._decode([window], [likeliest], BEAM)
                hearings[n] = max(tries, key=lambda each: each.certainty)
        return hearings

    def _decode(self, windows: Sequence[Encoded], languages: Sequence[str], beam: int = 1) -> list[Hearing]:
        """Windows are decoded together, since most of a step's time goes on reading the weights."""
        tokenizers = list(map(self._tokenizer, languages))
        states = np.concatenate([window.states for window in windows])
        results = self._model.model.generate(
            StorageView.from_array(states),
            list(map(self._prompt, tokenizers)),
            beam_size=beam,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Hearing(tokenizer.language_code, self._words(result, tokenizer, window))
            for result, tokenizer, window in zip(results, tokenizers, windows, strict=True)
        ]

    def _knows(self, language: str) -> bool:
        has_token = self._model.hf_tokenizer.token_to_id(f"<|{language}|>") is not None
        return has_token and language in self._model.supported_languages

    def encode(self, sound: Floats) -> Encoded:
        full = self._model.feature_extractor.n_samples
        spectra = self._model.feature_extractor(np.pad(sound[:full], (0, max(0, full - len(sound)))), 0)
        states = (
            self._encoder.run(spectra[None])[0] if self._encoder else np.array(self._model.encode(spectra))
        )
        return Encoded(states, len(sound) / SAMPLE_RATE)

    def _languages(self, windows: Sequence[Encoded]) -> list[list[str]]:
        """For each window, the languages that it may be in, likeliest first."""
        if not self._model.model.is_multilingual:
            return [["en"]] * len(windows)
        glimpses = np.concatenate([window.states[:, ::LANGUAGE_STEP] for window in windows])
        found = [
            {token.strip("<|>"): chance for token, chance in chances}
            for chances in self._model.model.detect_language(StorageView.from_array(glimpses))
        ]
        usual = max(
            found[0],
            key=lambda code: sum(own[code] * w.seconds for own, w in zip(found, windows, strict=True)),
        )
        languages = []
        for own, window in zip(found, windows, strict=True):
            likely = [code for code, chance in own.items() if chance >= OTHER_LANGUAGE_CHANCE][:2]
            is_sure = window.seconds >= OWN_LANGUAGE_SECONDS and max(own.values()) >= OWN_LANGUAGE_CHANCE
            is_sure = is_sure and (likely[0] == usual or self._begins_well(window, likely[0]))
            languages.append(list(dict.fromkeys([*likely, usual] if is_sure else [usual, *likely])))
        return languages

    def _begins_well(self, window: Encoded, language: str) -> bool:
        """In a wrong language Whisper rambles to its last token, which holds up the whole batch."""
        prompts = [self._prompt(self._tokenizer(language))]
        (first,) = self._model.model.generate(
            window.view, prompts, beam_size=1, max_length=2 * FIRST_TOKENS, return_scores=True
        )
        return bool(np.exp(first.scores[0]) >= DOUBTFUL)

    def _tokenizer(self, language: str) -> Tokenizer:
        return Tokenizer(self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", language)

    @staticmethod
    def _prompt(tokenizer: Tokenizer) -> list[int]:
        return [*tokenizer.sot_sequence, tokenizer.no_timestamps]

    def _words(self, result: Any, tokenizer: Tokenizer, window: Encoded) -> list[Word]:
        tokens = before_loop([token for token in result.sequences_ids[0] if token < tokenizer.eot])
        if not tokens or is_invented(result.scores[0], result.no_speech_prob):
            return []
        frames = round(window.seconds * self._model.frames_per_second)
        (found,) = self._model.find_alignment(tokenizer, [tokens], window.view, frames)
        return [
            Word(each["word"], Span(float(each["start"]), float(each["end"])), float(each["probability"]))
            for each in found
        ]


@lru_cache(maxsize=1)
def load_whisper(folder: Path, threads: int) -> Whisper:
    return Whisper(folder, threads)
