"""The two sets of experts, and the choice between them. Everything else is shared."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from retrieval.models.files import HOW_TO_GET_MODELS, MODELS, ModelUnavailableError, fetch
from retrieval.options import Options

if TYPE_CHECKING:
    from retrieval.analysis.faces.detection import FaceDescriber, FaceDetector
    from retrieval.analysis.lips.synchrony import SynchronyModel
    from retrieval.analysis.voices.turns import SpeechDetector, VoiceDescriber


@dataclass(frozen=True)
class Kit:
    name: str
    face_detector: FaceDetector
    face_describer: FaceDescriber
    speech_detector: SpeechDetector
    voice_describer: VoiceDescriber
    synchrony: SynchronyModel


def choose_kit(options: Options, neural_only: bool, notify: Callable[[str], None]) -> Options:
    """Settle `auto`, and download what the kit needs. `neural_only` forbids falling back."""
    if options.diarizer == "pyannote":
        from retrieval.analysis.voices.pyannote import check

        check(options.pipeline)
    if options.kit == "classic":
        return options
    try:
        for model in MODELS:
            fetch(model, options.models)
    except ModelUnavailableError as error:
        if options.kit == "neural":
            raise
        if neural_only:
            raise ModelUnavailableError(f"{error.cause} This library needs the neural kit.") from error
        notify(
            f"{error.cause} Using the classic kit, which links people by name alone. "
            f"For the neural kit: {HOW_TO_GET_MODELS}"
        )
        return replace(options, kit="classic")
    return replace(options, kit="neural")


def load_kit(options: Options) -> Kit:
    """The kit's experts, loaded once for each process. Here `auto` means neural."""
    kit = _classic() if options.kit == "classic" else _neural(options.models)
    return (
        replace(kit, speech_detector=_pyannote(options.pipeline)) if options.diarizer == "pyannote" else kit
    )


@cache
def _pyannote(pipeline: Path | None) -> SpeechDetector:
    from retrieval.analysis.voices.pyannote import Pyannote

    return Pyannote(pipeline)


@cache
def _classic() -> Kit:
    from retrieval.analysis.faces.classic import ClassicFaces
    from retrieval.analysis.faces.viola_jones import ViolaJones
    from retrieval.analysis.lips.synchrony import SynchronyModel
    from retrieval.analysis.voices.mixture import Mixture
    from retrieval.analysis.voices.webrtc import WebRtc

    return Kit("classic", ViolaJones(), ClassicFaces(), WebRtc(), Mixture(), SynchronyModel())


@cache
def _neural(folder: Path | None) -> Kit:
    from retrieval.analysis.faces.sface import SFace
    from retrieval.analysis.faces.yunet import YuNet
    from retrieval.analysis.lips.synchrony import SynchronyModel
    from retrieval.analysis.voices.campplus import CamPlusPlus
    from retrieval.analysis.voices.segmentation import Segmentation

    return Kit(
        "neural", YuNet(folder), SFace(folder), Segmentation(folder), CamPlusPlus(folder), SynchronyModel()
    )
