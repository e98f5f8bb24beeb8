"""The neural kit's model files: where each comes from, and how to get it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from index.errors import RetrieveError

# A hub that has not answered by now is taken to be out of reach.
HUB_SECONDS = 4.0


@dataclass(frozen=True)
class Model:
    name: str
    job: str
    repository: str
    file: str
    licence: str
    sha256: str


YUNET = Model(
    "YuNet",
    "finds faces",
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar.onnx",
    "MIT",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE = Model(
    "SFace",
    "describes faces",
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "Apache-2.0",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
SEGMENTATION = Model(
    "pyannote segmentation 3.0",
    "finds speech",
    "onnx-community/pyannote-segmentation-3.0",
    "onnx/model.onnx",
    "MIT",
    "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
)
CAMPPLUS = Model(
    "CAM++",
    "describes voices",
    "csukuangfj/speaker-embedding-models",
    "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    "Apache-2.0",
    "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
)
MODELS = (YUNET, SFACE, SEGMENTATION, CAMPPLUS)


class ModelUnavailableError(RetrieveError):
    """A model is not on this machine and cannot be downloaded."""


def find(model: Model, folder: Path | None) -> Path | None:
    """The model's file in the user's folder, else in the hub's cache. Never uses the network."""
    if own := _in_folder(model, folder):
        return own
    from huggingface_hub.constants import HF_HUB_CACHE

    # The hub's own look-up takes longer to import than a short clip does to analyse.
    snapshots = Path(HF_HUB_CACHE, f"models--{model.repository.replace('/', '--')}", "snapshots")
    return max(filter(Path.is_file, snapshots.glob(f"*/{model.file}")), key=os.path.getmtime, default=None)


def fetch(model: Model, folder: Path | None) -> Path:
    """The model's file, downloaded if need be. Files from the hub are checked; the user's own are not."""
    if own := _in_folder(model, folder):
        return own
    path = find(model, None) or _download(model)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != model.sha256:
            raise RetrieveError(
                f"{path.resolve()}: this is not the expected {model.name} file. Delete it and try again."
            )
    return path


def _in_folder(model: Model, folder: Path | None) -> Path | None:
    if not folder and (named := os.environ.get("RETRIEVE_MODELS")):
        folder = Path(named)
    if folder and not folder.is_dir():
        raise RetrieveError(f"{folder}: no such folder of models. Check --models and RETRIEVE_MODELS.")
    return path if folder and (path := folder / Path(model.file).name).is_file() else None


def _download(model: Model) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # A download retries for minutes, so one quick question comes first.
        get_hf_file_metadata(hf_hub_url(model.repository, model.file), token=False, timeout=HUB_SECONDS)
        return Path(hf_hub_download(model.repository, model.file, token=False))
    # The hub's client passes on the errors of whichever HTTP library its release uses.
    except Exception as error:
        raise ModelUnavailableError(
            f"{model.name} could not be downloaded from huggingface.co ({type(error).__name__})."
        ) from error
