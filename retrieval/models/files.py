"""The neural kit's model files: where each comes from, and how to get it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from index.errors import RetrieveError

# A hub that has not answered by now is taken to be out of reach.
HUB_SECONDS = 4.0
HUB = "huggingface.co"
HOW_TO_GET_MODELS = (
    "Run `retrieve models --download` on a connected machine, copy the files that it lists into a "
    "folder here, and pass that folder as --models."
)


@dataclass(frozen=True)
class Model:
    name: str
    job: str
    repository: str
    file: str
    licence: str
    sha256: str
    # The commit that holds this file, whatever is uploaded later.
    revision: str


YUNET = Model(
    "YuNet",
    "finds faces",
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar.onnx",
    "MIT",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
)
SFACE = Model(
    "SFace",
    "describes faces",
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "Apache-2.0",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
)
SEGMENTATION = Model(
    "pyannote segmentation 3.0",
    "finds speech",
    "onnx-community/pyannote-segmentation-3.0",
    "onnx/model.onnx",
    "MIT",
    "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
    "733a93b6473d019a773298e08cefa686894b1854",
)
CAMPPLUS = Model(
    "CAM++",
    "describes voices",
    "csukuangfj/speaker-embedding-models",
    "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    "Apache-2.0",
    "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
    "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
)
MODELS = (YUNET, SFACE, SEGMENTATION, CAMPPLUS)


class ModelUnavailableError(RetrieveError):
    """A model is not on this machine and cannot be downloaded. `cause` is the message less its advice."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause} {HOW_TO_GET_MODELS}"


def find(model: Model, folder: Path | None) -> Path | None:
    """The model's file in the user's folder, else in the hub's cache. Never uses the network."""
    return _in_folder(model, folder) or in_hub_cache(model)


def in_hub_cache(model: Model) -> Path | None:
    return next(iter(_cached(model)), None)


def fetch(model: Model, folder: Path | None) -> Path:
    """The model's file, downloaded if need be. Files from the hub are checked; the user's own are not."""
    return _in_folder(model, folder) or from_hub(model)


def from_hub(model: Model) -> Path:
    if found := next((p for p in _cached(model) if _is_whole(model, p)), None):
        return found
    if not _is_whole(model, path := _download(model)):
        raise RetrieveError(
            f"{path.resolve()}: this is not the expected {model.name} file. Delete it and try again."
        )
    return path


def models_folder(folder: Path | None) -> Path | None:
    """The folder that was given, or else $RETRIEVE_MODELS."""
    if not folder and (named := os.environ.get("RETRIEVE_MODELS")):
        folder = Path(named)
    if folder and not folder.is_dir():
        raise RetrieveError(f"{folder}: no such folder of models. Check --models and RETRIEVE_MODELS.")
    return folder


def _in_folder(model: Model, folder: Path | None) -> Path | None:
    folder = models_folder(folder)
    return path if folder and (path := folder / Path(model.file).name).is_file() else None


def _cached(model: Model) -> list[Path]:
    """The pinned revision's file first."""
    from huggingface_hub.constants import HF_HUB_CACHE

    # The hub's own look-up takes longer to import than a short clip does to analyse.
    snapshots = Path(HF_HUB_CACHE, f"models--{model.repository.replace('/', '--')}", "snapshots")
    files = filter(Path.is_file, snapshots.glob(f"*/{model.file}"))
    return sorted(files, key=lambda path: model.revision not in path.parts)


def _is_whole(model: Model, path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == model.sha256


def _download(model: Model) -> Path:
    import huggingface_hub as hub
    from huggingface_hub import constants

    host = urlsplit(constants.ENDPOINT).hostname
    # The files are public, so the hub itself is not told who asks. A mirror may require the user's token,
    # and may have to get a file before it answers.
    token, seconds = (False, HUB_SECONDS) if host == HUB else (None, constants.HF_HUB_ETAG_TIMEOUT)
    # A mirror may hold only the main branch, which will do as long as the checksum is right.
    for revision in model.revision, "main":
        url = hub.hf_hub_url(model.repository, model.file, revision=revision)
        try:
            # A download retries for minutes, so one quick question comes first.
            hub.get_hf_file_metadata(url, token=token, timeout=seconds)
            return Path(hub.hf_hub_download(model.repository, model.file, revision=revision, token=token))
        # The hub's client passes on the errors of whichever HTTP library its release uses.
        except Exception as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            # That library's own message may quote the request's headers, and so the token.
            why = status or type(error).__name__
            if not status:
                break
    refused = ", which needs a valid token in HF_TOKEN" if host != HUB and why in (401, 403) else ""
    raise ModelUnavailableError(f"{model.name} could not be downloaded from {host}{refused} ({why}).")
