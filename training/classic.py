"""Fit the classic kit's tables, and write them into the package."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from index.records.spans import Span
from retrieval.analysis.faces.classic import FEATURES
from retrieval.analysis.faces.crops import crop_face
from retrieval.analysis.faces.detection import Detection, FaceCrop
from retrieval.analysis.faces.mouth_identity import mouth_features
from retrieval.analysis.faces.viola_jones import ViolaJones
from retrieval.analysis.voices.mixture import BANDS, cepstra, supervector
from retrieval.analysis.voices.spectra import log_mel
from retrieval.media.frame import Frame
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.models.projection import TABLES

COMPONENTS = 32
DIMENSIONS = {"sift": 96, "eigenface": 64, "clothing": 48, "mouth": 32, "gmm": 128}
# The share of one person's variation that is taken to be the same in every direction.
SHRINKAGE = 0.3
CROPS_OF_A_PHOTO, CROPS_OF_A_PERSON = 4, 24
CHUNK_ROWS = 200
# Each voice is also heard this far above noise. Otherwise all who share a noisy programme sound alike.
NOISE_DECIBELS = 35, 28, 22, 16, 10


def fit_projection(sittings: list[np.ndarray], dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean and basis. A sitting is several embeddings of one person on one occasion."""
    pca = PCA(dimensions, random_state=0).fit(np.vstack(sittings))
    wobble = np.vstack([pca.transform(sitting) - pca.transform(sitting).mean(axis=0) for sitting in sittings])
    spreads, axes = np.linalg.eigh(np.cov(wobble.T))
    basis = pca.components_.T @ axes / np.sqrt((1 - SHRINKAGE) * spreads + SHRINKAGE * spreads.mean())
    return pca.mean_, basis / np.abs(basis).max()


def crops_in(
    frame: Frame, detector: ViolaJones, count: int, random: np.random.Generator
) -> Iterator[FaceCrop]:
    """The main face, as a detector might have placed it at other moments."""
    if faces := detector.detect(frame, [], 1.0):
        face = max(faces, key=lambda face: face.box.area)
        for _ in range(count):
            centre, size = face.landmarks.mean(axis=0), face.box.height * frame.height
            marks = (
                (face.landmarks - centre) * random.normal(1, 0.04)
                + centre
                + random.normal(0, 0.015 * size, 2)
            )
            yield crop_face(frame, Detection(face.box, marks, face.confidence))


def read(path: Path) -> tuple[list[Frame], np.ndarray]:
    """A few frames a second, and the sound."""
    with Media(path, threads=1) as media, Soundtrack() as soundtrack:
        frames = [frame for number, frame in enumerate(media.decode(soundtrack)) if number % 10 == 0]
        return frames, soundtrack.read(Span(0.0, soundtrack.seconds))


def with_noise(sound: np.ndarray, decibels: float, random: np.random.Generator) -> np.ndarray:
    """The noise is anything from white to brown."""
    white = np.fft.rfft(random.standard_normal(len(sound)))
    noise = np.fft.irfft(white * np.arange(1, len(white) + 1) ** -random.uniform(0, 1), len(sound))
    return (sound + noise * sound.std() / noise.std() * 10 ** (-decibels / 20)).astype(np.float32)


def fit(talking: list[Path], photos: list[Path], voices: list[Path]) -> dict[str, np.ndarray]:
    """Each path is one person's folder."""
    random, detector = np.random.default_rng(0), ViolaJones()
    sittings, speech = [], []
    for person in talking + voices:
        frames, sounds = zip(*(read(path) for path in sorted(person.iterdir())[:6]), strict=True)
        speech.append(np.concatenate(sounds))
        picked = [frame for clip in frames for frame in clip][:CROPS_OF_A_PERSON]
        sittings.append([crop for frame in picked for crop in crops_in(frame, detector, 2, random)])
    for photo in (path for person in photos for path in sorted(person.iterdir())):
        sittings.append(
            list(crops_in(Frame.from_image(cv2.imread(str(photo))), detector, CROPS_OF_A_PHOTO, random))
        )

    embeddings = {
        expert: [np.array([features(crop) for crop in crops]) for crops in sittings if crops]
        for expert, features in {**FEATURES, "mouth": mouth_features}.items()
    }
    spectra = [
        [log_mel(each, BANDS) for each in (sound, *(with_noise(sound, dB, random) for dB in NOISE_DECIBELS))]
        for sound in speech
    ]
    frames = np.vstack([cepstra(rows[:1500])[:: 2 * len(takes)] for takes in spectra for rows in takes])
    mixture = GaussianMixture(COMPONENTS, covariance_type="diag", max_iter=40, random_state=0).fit(frames)
    gaussians = mixture.weights_, mixture.means_, mixture.covariances_
    embeddings["gmm"] = [
        np.array(
            [supervector(cepstra(rows[at : at + CHUNK_ROWS]), *gaussians) for rows in takes for at in starts]
        )
        for takes in spectra
        if (starts := range(0, len(takes[0]) - CHUNK_ROWS, CHUNK_ROWS // 4)[:40])
    ]
    tables = dict(zip(("gmm_weights", "gmm_means", "gmm_variances"), gaussians, strict=True))
    for expert, of_expert in embeddings.items():
        tables[f"{expert}_mean"], tables[f"{expert}_basis"] = fit_projection(of_expert, DIMENSIONS[expert])
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.classic", description=__doc__)
    for name, holds in (("talking", "videos"), ("photos", "photos"), ("voices", "speech")):
        parser.add_argument(name, type=Path, help=f"a folder of {holds} for each person")
    parser.add_argument("--hold-out", nargs="+", default=[], metavar="PERSON", help="people to leave out")
    args = parser.parse_args()
    people = (
        [person for person in sorted(folder.iterdir()) if person.name not in args.hold_out]
        for folder in (args.talking, args.photos, args.voices)
    )
    np.savez_compressed(TABLES, **{name: table.astype(np.float16) for name, table in fit(*people).items()})


if __name__ == "__main__":
    main()
