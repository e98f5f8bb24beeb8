"""The neural kit's model files: where each comes from, and how to get it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from index.errors import RetrieveError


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


def fetch(model: Model, folder: Path | None) -> Path:
    """The model's file: from the user's folder, else from the hub's cache, else downloaded."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if folder and (own := folder / Path(model.file).name).is_file():
        return own
    cached = try_to_load_from_cache(model.repository, model.file)
    path = Path(cached if isinstance(cached, str) else hf_hub_download(model.repository, model.file))
    if hashlib.sha256(path.read_bytes()).hexdigest() != model.sha256:
        raise RetrieveError(f"{path}: this is not the expected {model.name} file. Delete it and try again.")
    return path
