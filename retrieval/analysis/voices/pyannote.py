"""Have pyannote.audio say who speaks when. It is an optional extra, so it is imported only on use."""

import os
import warnings
from concurrent.futures import Executor
from importlib.util import find_spec
from pathlib import Path

import huggingface_hub as hub
import yaml
from huggingface_hub import constants as hub_settings
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError

from index.errors import RetrieveError
from index.records.evidence import Turn
from index.records.spans import Span
from retrieval.analysis.voices.silero import with_doubt
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from retrieval.models.files import HUB_SECONDS

REPOSITORY = "pyannote/speaker-diarization-community-1"
CONFIG = "config.yaml"
WEIGHTS = (
    "segmentation/pytorch_model.bin",
    "embedding/pytorch_model.bin",
    "plda/plda.npz",
    "plda/xvec_transform.npz",
)
# The library's other pipelines tell no speakers apart, or upload the sound to a paid service.
PIPELINE_CLASSES = (
    "pyannote.audio.pipelines.SpeakerDiarization",
    "pyannote.audio.pipelines.speaker_diarization.SpeakerDiarization",
)

HOW_TO_INSTALL = "Run `pip install '.[pyannote]'` in retrieve's source folder."
HOW_TO_LOG_IN = (
    "Create a read token at https://huggingface.co/settings/tokens, then set HF_TOKEN or run `hf auth login`."
)
HOW_TO_ACCEPT = f"Accept its conditions at https://huggingface.co/{REPOSITORY} with the token's account."


class Pyannote:
    """`pipeline` is a local folder. Without one, the hub's pipeline is used."""

    def __init__(self, pipeline: Path | None) -> None:
        folder = _locate(pipeline)
        # The library reports each use, and each file's length, unless it is told not to.
        os.environ.update(PYANNOTE_METRICS_ENABLED="0", OTEL_SDK_DISABLED="true")
        # It warns when it has no decoder of its own, but it is only ever given samples.
        with warnings.catch_warnings(action="ignore"):
            try:
                from pyannote.audio import Pipeline
            # Builds of torch and torchaudio that don't match fail in many ways.
            except Exception as error:
                raise RetrieveError(
                    f"pyannote.audio is installed but does not load ({_summary(error)}). "
                    "Install torch and torchaudio from the same source, or use --diarizer builtin."
                ) from error
            try:
                self._pipeline = Pipeline.from_pretrained(folder)
            except Exception as error:
                raise RetrieveError(
                    f"{folder}: pyannote.audio cannot load this pipeline ({_summary(error)}). "
                    f"Check that every file that its {CONFIG} names is there, and whole."
                ) from error

    def detect(self, soundtrack: Soundtrack, workers: Executor) -> list[Turn]:
        import torch

        if not soundtrack.seconds:
            return []
        # torch runs threads of its own, and may have as many as the idle pool has.
        torch.set_num_threads(getattr(workers, "_max_workers", 1))
        whole = Span(0.0, soundtrack.seconds)
        sound = {"waveform": torch.from_numpy(soundtrack.read(whole))[None], "sample_rate": SAMPLE_RATE}
        # It warns of the empty statistics of each speaker who is absent from a window.
        with warnings.catch_warnings(action="ignore"):
            output = self._pipeline(sound)
        # A pipeline set to `legacy` returns the bare annotation.
        found = getattr(output, "speaker_diarization", output)
        turns = (
            Turn(
                Span(float(segment.start), float(segment.end)).within(whole),
                cluster=found.labels().index(label),
            )
            for segment, _, label in found.itertracks(yield_label=True)
        )
        return with_doubt([turn for turn in turns if turn.span.seconds > 0], soundtrack, workers)


def check(pipeline: Path | None) -> None:
    """Name the step of the set-up that is missing, if any, without loading torch. Downloads if need be."""
    _locate(pipeline)


def _locate(pipeline: Path | None) -> Path:
    if not (find_spec("pyannote") and find_spec("pyannote.audio")):
        raise RetrieveError(f"--diarizer pyannote needs the pyannote extra. {HOW_TO_INSTALL}")
    # The hub's client reads its environment once, and may have done so already.
    hub_settings.HF_HUB_DISABLE_TELEMETRY = True
    folder = pipeline or _cached() or _download()
    _check_config(folder)
    return folder


def _check_config(folder: Path) -> None:
    config = folder / CONFIG
    if not config.is_file():
        raise RetrieveError(f"{folder}: not a pipeline folder. Choose the folder that holds {CONFIG}.")
    try:
        name = yaml.safe_load(config.read_bytes())["pipeline"]["name"]
    except (OSError, yaml.YAMLError) as error:
        raise RetrieveError(f"{config}: cannot be read ({_summary(error)}).") from error
    except (KeyError, TypeError):
        name = None
    if name not in PIPELINE_CLASSES:
        raise RetrieveError(
            f"{config}: not a pipeline that diarizes on this machine. "
            f"Its pipeline.name must be {PIPELINE_CLASSES[0]}."
        )


def _cached() -> Path | None:
    config = hub.try_to_load_from_cache(REPOSITORY, CONFIG)
    if isinstance(config, str) and all((Path(config).parent / file).is_file() for file in WEIGHTS):
        return Path(config).parent
    return None


def _download() -> Path:
    if not hub.get_token():
        raise RetrieveError(f"{REPOSITORY} needs a Hugging Face token. {HOW_TO_LOG_IN} {HOW_TO_ACCEPT}")
    try:
        # A download retries for minutes, so one quick question comes first.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, CONFIG), timeout=HUB_SECONDS)
        folder = Path(hub.hf_hub_download(REPOSITORY, CONFIG)).parent
        for file in WEIGHTS:
            # The cache names a folder after its commit.
            hub.hf_hub_download(REPOSITORY, file, revision=folder.name)
    # The hub's client passes on the errors of whichever HTTP library its release uses.
    except Exception as error:
        raise RetrieveError(f"{REPOSITORY} could not be downloaded{_why(error)}") from error
    return folder


def _why(error: Exception) -> str:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status == 401:
        return f": Hugging Face refused the token. {HOW_TO_LOG_IN}"
    if isinstance(error, GatedRepoError):
        return f": its licence has not been accepted. {HOW_TO_ACCEPT}"
    if status == 403:
        return f": the token may not read gated repositories. {HOW_TO_LOG_IN}"
    # An HTTP library's own message may quote the request's headers, and so the token.
    return (
        f" from huggingface.co ({status or type(error).__name__}). "
        "Check the network, or copy the pipeline from a connected machine and pass its folder as --pipeline."
    )


def _summary(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
