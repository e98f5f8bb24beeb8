"""Describe a person from a photo or a voice clip, for enrolment and search by example."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from index.errors import RetrieveError
from index.experts.calibration import most_telling
from index.experts.pooling import pool
from index.records.evidence import Embedding
from retrieval.analysis.faces.crops import crop_face
from retrieval.analysis.faces.detection import START_CONFIDENCE, Detection, FaceCrop
from retrieval.analysis.kits import load_kit
from retrieval.analysis.voices.turns import cut_turns, describe_turns
from retrieval.media.frame import Frame, jpeg
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.options import Options

MAX_PHOTO_PIXELS = 150_000_000
PHOTO_SIDE = 1280
# A face under this share of the largest one's height is a bystander.
BYSTANDER = 0.5
MAX_CLIP_SECONDS = 600
MIN_SPEECH_SECONDS = 1.0


def describe_photo(path: Path, options: Options) -> Embedding:
    frame, faces = _find_faces(path, options)
    faces = [face for face in faces if face.box.height >= BYSTANDER * faces[0].box.height]
    if len(faces) > 1:
        raise RetrieveError(f"{path}: there are {len(faces)} faces. Crop the photo to one.")
    return _describe(crop_face(frame, faces[0]), options)


def describe_faces(path: Path, options: Options, most: int) -> list[tuple[bytes, Embedding]]:
    """The largest faces in a photo, from left to right, each with a JPEG of it."""
    frame, faces = _find_faces(path, options)
    crops = [crop_face(frame, face) for face in sorted(faces[:most], key=lambda face: face.box.x)]
    return [(jpeg(crop.aligned), _describe(crop, options)) for crop in crops]


def describe_voice(path: Path, options: Options) -> Embedding:
    kit = load_kit(options)
    with Media(path) as media, Soundtrack() as soundtrack, ThreadPoolExecutor() as workers:
        if media.recording.seconds > MAX_CLIP_SECONDS:
            raise RetrieveError(
                f"{path}: a voice clip may last {MAX_CLIP_SECONDS // 60} minutes at most. Trim it."
            )
        for _ in media.decode(soundtrack):
            pass
        turns = cut_turns(kit.speech_detector.detect(soundtrack, workers), [], [], soundtrack.seconds)
        embeddings = [
            s
            for turn in describe_turns(turns, soundtrack, kit.voice_describer, workers)
            for s in turn.embeddings
        ]
    voice = most_telling(pool(embeddings), "voice")
    if not voice or sum(turn.span.seconds for turn in turns) < MIN_SPEECH_SECONDS:
        raise RetrieveError(f"{path}: too little speech was found. Use a few seconds of one voice.")
    return voice


def _find_faces(path: Path, options: Options) -> tuple[Frame, list[Detection]]:
    """Tallest first."""
    kit, frame = load_kit(options), _read_photo(path)
    faces = [face for face in kit.face_detector.detect(frame, [], 1.0) if face.confidence >= START_CONFIDENCE]
    if not faces:
        raise RetrieveError(f"{path}: no face was found. Use a photo in which the face is large and clear.")
    return frame, sorted(faces, key=lambda face: -face.box.height)


def _describe(crop: FaceCrop, options: Options) -> Embedding:
    embedding = most_telling(load_kit(options).face_describer.describe(crop), "face")
    assert embedding
    return embedding


def _read_photo(path: Path) -> Frame:
    """The photo upright and with a border, since a face that fills the picture is easily missed."""
    too_large = RetrieveError(f"{path}: a photo may have {MAX_PHOTO_PIXELS // 10**6} megapixels at most.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as photo:
            if photo.width * photo.height > MAX_PHOTO_PIXELS:
                raise too_large
            photo.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
            upright = ImageOps.exif_transpose(photo).convert("RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except OSError as error:
        raise RetrieveError(
            f"{path}: {error.strerror or 'not a readable photo; save it as JPEG or PNG'}."
        ) from error
    bordered = ImageOps.expand(upright, max(upright.size) // 4 + 1)
    return Frame.from_image(cv2.cvtColor(np.asarray(bordered), cv2.COLOR_RGB2BGR))
