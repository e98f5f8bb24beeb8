"""Whisper, run by faster-whisper: from windows of sound to timed words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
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

# Windows that are worked on at once. Each takes about 200 MB, so further cores share them.
MOST_AT_ONCE = 4
# A window has its own language if it is this long and this sure. Otherwise it takes its neighbours'.
OWN_LANGUAGE_SECONDS, OWN_LANGUAGE_CHANCE = 10.0, 0.9
# A beam search takes twice as long, so it is kept for windows whose mean log-probability is below this.
SECOND_THOUGHTS, BEAM = -0.7, 4


@dataclass(frozen=True)
class Hearing:
    language: str
    # On the window's clock.
    words: list[Word]


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        self.at_once = min(threads, MOST_AT_ONCE)
        try:
            self._model = WhisperModel(
                str(folder),
                device="cpu",
                compute_type="int8",
                cpu_threads=threads // self.at_once,
                num_workers=self.at_once,
            )
        # The tokenizer's errors have no narrower base.
        except Exception as error:
            raise RetrieveError(
                f"{folder}: not a usable speech model. Delete it or copy it again."
            ) from error

    def hear(self, sounds: Sequence[Floats], language: str | None) -> list[Hearing]:
        """Windows are decoded together, since most of a step's time goes on reading the weights."""
        if language and not self._knows(language):
            raise RetrieveError(
                f"This speech model does not know the language {language}. Choose another model."
            )
        encoded = [self._model.encode(self._spectra(sound)) for sound in sounds]
        seconds = [len(sound) / SAMPLE_RATE for sound in sounds]
        languages = [language] * len(sounds) if language else self._languages(encoded, seconds)
        multilingual = self._model.model.is_multilingual
        tokenizers = [
            Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", each) for each in languages
        ]
        results = self._decode(encoded, tokenizers, 1)
        for n, result in enumerate(results):
            if result.scores[0] < SECOND_THOUGHTS:
                (results[n],) = self._decode([encoded[n]], [tokenizers[n]], BEAM)
        return [
            Hearing(tokenizer.language_code, self._words(result, tokenizer, one, length))
            for result, tokenizer, one, length in zip(results, tokenizers, encoded, seconds, strict=True)
        ]

    def _decode(self, encoded: Sequence[StorageView], tokenizers: Sequence[Tokenizer], beam: int) -> list[Any]:
        return list(self._model.model.generate(
            StorageView.from_array(np.concatenate([np.asarray(each) for each in encoded])),
            [[*each.sot_sequence, each.no_timestamps] for each in tokenizers],
            beam_size=beam,
            return_scores=True,
            return_no_speech_prob=True,
        ))

    def _knows(self, language: str) -> bool:
        has_token = self._model.hf_tokenizer.token_to_id(f"<|{language}|>") is not None
        return has_token and language in self._model.supported_languages

    def _spectra(self, sound: Floats) -> Floats:
        full = self._model.feature_extractor.n_samples
        return np.asarray(
            self._model.feature_extractor(np.pad(sound[:full], (0, max(0, full - len(sound)))), 0)
        )

    def _languages(self, encoded: Sequence[StorageView], seconds: Sequence[float]) -> list[str]:
        if not self._model.model.is_multilingual:
            return ["en"] * len(encoded)
        best = [self._model.model.detect_language(each)[0][0] for each in encoded]
        votes: Counter[str] = Counter()
        for (token, chance), length in zip(best, seconds, strict=True):
            votes[token] += chance * length
        usual = votes.most_common(1)[0][0]
        return [
            (token if chance >= OWN_LANGUAGE_CHANCE and length >= OWN_LANGUAGE_SECONDS else usual).strip(
                "<|>"
            )
            for (token, chance), length in zip(best, seconds, strict=True)
        ]

    def _words(self, result: Any, tokenizer: Tokenizer, encoded: StorageView, seconds: float) -> list[Word]:
        tokens = before_loop([token for token in result.sequences_ids[0] if token < tokenizer.eot])
        if not tokens or is_invented(result.scores[0], result.no_speech_prob):
            return []
        frames = round(seconds * self._model.frames_per_second)
        (found,) = self._model.find_alignment(tokenizer, [tokens], encoded, frames)
        return [
            Word(each["word"], Span(float(each["start"]), float(each["end"])), float(each["probability"]))
            for each in found
        ]


@lru_cache(maxsize=1)
def load_whisper(folder: Path, threads: int) -> Whisper:
    return Whisper(folder, threads)
