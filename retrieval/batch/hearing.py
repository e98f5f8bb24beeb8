"""Decide whether a file's speech is to be recognised, and add words to a video that was indexed without."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from index.errors import RetrieveError
from index.records.answers import Video
from index.storage.database import Database
from retrieval.batch.examining import examine
from retrieval.models.files import ModelUnavailableError
from retrieval.models.whisper import language_code, prepared_whisper, speech_model
from retrieval.options import Options

if TYPE_CHECKING:
    from index.records.evidence import Evidence
    from index.records.programme import Programme
    from retrieval.batch.examining import Examiner

# Where a recipe has the model and language. A video from before there was a recogniser has no such entry.
ENTRY = "words"


class Hearing:
    """One batch's plans for speech."""

    def __init__(self, db: Database, options: Options, notify: Callable[[str], None]) -> None:
        self._db, self._notify, self._models = db, notify, options.models
        self._asked = options.transcribe or bool(options.speech_model or options.language)
        by_default = self._asked or os.environ.get("RETRIEVE_TRANSCRIBE") != "0"
        self._wanted = by_default if options.transcribe is None else options.transcribe
        self._model = options.speech_model and speech_model(options)
        self._language = options.language and language_code(options.language)
        self._available: dict[str | None, bool] = {}
        if self._wanted and self._model:
            self._can_have(self._model)  # A folder that holds no model stops the batch before it starts.

    def settle(self, options: Options, recipe: str, earlier: Video | None) -> tuple[Options, str]:
        """The options to analyse a file with, and its recipe. A model or language once chosen is kept."""
        model, language = self._choices(earlier)
        transcribe = self._wanted and self._can_have(model)
        options = replace(options, transcribe=transcribe, speech_model=model, language=language)
        heard = {"model": model, "language": language, "done": transcribe}
        return options, json.dumps(json.loads(recipe) | {ENTRY: heard})

    def lacks_words(self, video: Video, upgrade: bool) -> bool:
        """Whether the video's sound is to be listened to, though its pictures need nothing."""
        model, language = self._choices(video)
        if stored := json.loads(video.recipe).get(ENTRY):
            lacks = stored != {"model": model, "language": language, "done": True}
        else:
            # An upgrade of the product decodes nothing unasked.
            lacks = self._asked
        return self._wanted and (lacks or (upgrade and "speech" in video.outdated)) and self._can_have(model)

    def adding_words(self, video: Video) -> Examiner:
        return partial(_examine_sound, self._evidence(video))

    def keeping_words(self, video: Video | None, options: Options) -> Examiner | None:
        """For a new analysis without a recogniser, which must not lose the words of the last one."""
        stored = json.loads(video.recipe) if video else {}
        if (
            not video
            or options.transcribe
            or ENTRY not in stored
            or stored["audio_track"] != options.audio_track
        ):
            return None
        try:
            heard = [track for track in self._evidence(video).subtitles if track.recogniser]
        except RetrieveError:
            return None  # A damaged analysis is the very thing that is being replaced.
        return partial(examine, heard=heard) if heard else None

    def _evidence(self, video: Video) -> Evidence:
        from index.storage.serialisation import load_analysis

        with self._db.reading():
            return load_analysis(self._db, video)[0]

    def _choices(self, video: Video | None) -> tuple[str | None, str | None]:
        stored = (video and json.loads(video.recipe).get(ENTRY)) or {}
        language = self._language or stored.get("language")
        return self._model or stored.get("model"), None if language == "auto" else language

    def _can_have(self, model: str | None) -> bool:
        if model not in self._available:
            try:
                prepared_whisper(Options(models=self._models, speech_model=model))
                self._available[model] = True
            except RetrieveError as error:
                if model and model == self._model and not isinstance(error, ModelUnavailableError):
                    raise
                self._notify(f"{error} Going on without recognising speech; a later run will add the words.")
                self._available[model] = False
        return self._available[model]


def _examine_sound(
    evidence: Evidence, path: Path, options: Options, progress: Callable[[float], None]
) -> tuple[Evidence, Programme]:
    """As `examine`, but only the sound is decoded, and the rest is the evidence that was stored."""
    from index.storage.serialisation import as_stored
    from retrieval.analysis.pipeline import analyse_sound
    from retrieval.association import associate

    evidence = as_stored(analyse_sound(path, evidence, options, progress))
    return evidence, associate(evidence)
