"""Describe a walk by its gait energy image: the mean silhouette over whole steps."""

from dataclasses import dataclass
from math import sqrt
from pathlib import Path

import cv2
import numpy as np

from index.experts.pooling import unit
from index.records.evidence import Embedding, Floats
from retrieval.analysis.gait.bodies import COLUMNS, ROWS
from retrieval.models.projection import Projection

PROJECTION = Projection("gait", Path(__file__).with_name("gait.npz"))
# Steps a second, from a stroll to a hurry. Seen from the side, a left step looks like a right one.
CADENCES = np.arange(1.2, 2.45, 0.02)
# A stride is two steps, and much less is no walk.
LEAST_STEPS, AMPLE_STEPS = 1.75, 4
TRUNK, LEGS = np.s_[: ROWS // 2], np.s_[ROWS * 5 // 8 : ROWS * 9 // 10]
HEAD, CHEST = np.s_[ROWS // 32 : ROWS // 8], np.s_[ROWS // 5 : ROWS // 3]
# From the front, a head is under this share of the chest's width.
WIDEST_HEAD = 0.65
# A walker's shape is this like the mean walker's, and this share of their legs comes and goes.
LEAST_HUMANITY, LEAST_FLICKER = 0.78, 0.1
# How far the legs swing, in body heights, seen from the front and from the side.
SWINGS = 0.0, 0.025
# The share of the trunk that comes and goes, in a clean mask and in a useless one.
FLICKERS = 0.1, 0.4
# What is left of the reliability for the worst view, or the worst mask.
WORST = 0.3
# This power lifts the limbs, which are in any one place only now and then.
LIFT = 0.7


@dataclass(frozen=True, eq=False)
class Strides:
    energy: Floats
    steps: float
    # How far the legs swing in time with the steps, in body heights.
    swing: float

    @property
    def is_walking(self) -> bool:
        """Whether it has a person's shape, and legs that move."""
        return humanity(self.energy) >= LEAST_HUMANITY and flicker(self.energy[LEGS]) >= LEAST_FLICKER

    @property
    def has_shoulders(self) -> bool:
        """As a person has from the front or the back, and a growing strip of light has not."""
        return bool(self.energy[HEAD].mean() < WIDEST_HEAD * self.energy[CHEST].mean())

    @property
    def reliability(self) -> float:
        view = np.interp(self.swing, SWINGS, (WORST, 1))
        mask = np.interp(flicker(self.energy[TRUNK]), FLICKERS, (1, WORST))
        return float(sqrt(min(1, self.steps / AMPLE_STEPS)) * view * mask)

    @property
    def embedding(self) -> Embedding:
        return Embedding("gait", PROJECTION(features(self.energy)), self.reliability)


def strides_of(times: Floats, silhouettes: Floats) -> Strides | None:
    """The silhouettes face right. The cadence is that of the wave which best fits the legs' spread."""
    times = times - times[0]
    if times[-1] * CADENCES[-1] < LEAST_STEPS:
        return None
    legs = silhouettes[:, LEGS].sum(axis=1)
    spread = legs @ np.abs(np.arange(COLUMNS) - (COLUMNS - 1) / 2) / legs.sum(axis=1).clip(1) / ROWS
    waves = np.abs(np.exp(2j * np.pi * np.outer(CADENCES, times)) @ (spread - spread.mean()))
    cadence = CADENCES[waves.argmax()]
    whole = times[-1] + np.median(np.diff(times))
    if (steps := float(whole * cadence)) < LEAST_STEPS:
        return None
    # What is left over at the start is the same part of a step as at the end, so each counts half.
    spare = whole - int(steps) / cadence
    weights = np.where((times < spare) | (times >= whole - spare), 0.5, 1.0)
    energy = np.average(silhouettes, axis=0, weights=weights).astype(np.float32)
    return Strides(energy, steps, 2 * float(waves.max()) / len(times))


def flicker(energy: Floats) -> float:
    return float((energy * (1 - energy)).sum() / max(energy.sum(), 1))


def features(energy: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(energy**LIFT, (0, 0), 0.7)[::2, ::2], np.float32).ravel()


def humanity(energy: Floats) -> float:
    """The correlation of a shape with the mean walker's."""
    shape, usual = features(energy), PROJECTION.mean
    return float(unit(shape - shape.mean()) @ unit(usual - usual.mean()))
