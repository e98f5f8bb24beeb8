"""Random windows of the clips, spoiled in the ways that broadcasts spoil them."""

import cv2
import numpy as np

from retrieval.analysis.faces.mouths import SIDE
from retrieval.analysis.lips.synchrony import BANDS, ROWS_PER_STEP, SEEN, middle
from training.footage import Clip

STEPS = 32


def window(clip: Clip, others: list[Clip], random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Mouths and their sound, at a random pace."""
    pace = min(np.exp(random.uniform(-0.25, 0.25)), (len(clip.mouths) - 1) / STEPS)
    start = random.uniform(0, len(clip.mouths) - 1 - pace * (STEPS - 1))
    steps = start + pace * np.arange(STEPS)
    if random.random() < 0.2:  # a low frame rate
        hold = random.uniform(1.4, 2.2)
        steps = np.round(steps / hold) * hold
    mouths = clip.mouths[np.round(steps).astype(int).clip(0, len(clip.mouths) - 1)]
    rows = ROWS_PER_STEP * (start + clip.lag) + 0.5 + pace * (np.arange(STEPS * ROWS_PER_STEP) - 0.5)
    picture = _disguise(_spoil_picture(mouths, random), others, random)
    sound = _spoil_sound(_sample(clip.spectrum, rows), others, random)
    # Backwards, a mouth still makes its sound, and the clip is harder to learn by heart.
    return (picture[::-1], sound[::-1]) if random.random() < 0.4 else (picture, sound)


def _disguise(mouths: np.ndarray, others: list[Clip], random: np.random.Generator) -> np.ndarray:
    """Blend in a still of someone else's mouth, so that only the movement is this person's."""
    if random.random() < 0.5:
        return mouths
    other = others[random.integers(len(others))].mouths
    still = middle([other[random.integers(len(other))]])[0]
    still *= mouths.std() / (still.std() + 1)
    return mouths + (still - mouths.mean(axis=0) * random.uniform(0, 0.7)) * random.uniform(0.3, 0.8)


def _sample(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    rows = rows.clip(0, len(table) - 1.001)
    below, share = rows.astype(int), (rows % 1)[:, None]
    return table[below] * (1 - share) + table[below + 1] * share


def _spoil_picture(mouths: np.ndarray, random: np.random.Generator) -> np.ndarray:
    # A turned face is narrower and sheared; a jittering one wanders.
    shape = cv2.getRotationMatrix2D((0, 0), random.normal(0, 8), np.exp(random.uniform(-0.22, 0.22)))[:, :2]
    shape = shape @ [[random.choice([-1, 1]) * random.uniform(0.9, 1.3), random.normal(0, 0.08)], [0, 1]]
    wander = np.cumsum(random.normal(0, random.uniform(0, 0.3), (STEPS, 2)), axis=0)
    jitter = random.normal(0, random.uniform(0, 0.25), (STEPS, 2))
    centres = (SIDE - 1) / 2 + random.normal(0, 1.8, 2) + wander - wander.mean(axis=0) + jitter
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    stack = np.dstack(
        [
            cv2.warpAffine(
                mouth, np.column_stack([shape, corner]), (SEEN, SEEN), None, flags, cv2.BORDER_REPLICATE
            )
            for mouth, corner in zip(mouths, centres - shape.sum(axis=1) * (SEEN - 1) / 2, strict=True)
        ]
    )
    if random.random() < 0.35:  # a small or blurred face
        side = int(random.integers(9, 24))
        stack = cv2.resize(cv2.GaussianBlur(stack, (0, 0), 12 / side), (side, side))
        stack = cv2.resize(stack, (SEEN, SEEN))
    levels = (stack.transpose(2, 0, 1) / np.float32(255)) ** np.float32(np.exp(random.uniform(-0.6, 0.6)))
    light = cv2.resize(
        random.normal(0, 0.25, (3, 3)).astype(np.float32), (SEEN, SEEN), interpolation=cv2.INTER_CUBIC
    )
    levels *= np.exp(light) * random.uniform(120, 300)
    if random.random() < 0.25:  # a beard: a texture that moves with the face, and dulls it
        grain = cv2.resize(random.normal(0, 0.2, (12, 12)).astype(np.float32), (SEEN, SEEN))
        levels *= np.exp(grain) * np.linspace(1, random.uniform(0.4, 1), SEEN, dtype=np.float32)[:, None]
    if random.random() < 0.2:  # a hard profile: the mouth ends at the background
        edge = random.integers(SEEN // 2, SEEN - 6)
        (levels[:, :, edge:] if random.random() < 0.5 else levels[:, :, :-edge])[:] = random.uniform(0, 255)
    if random.random() < 0.25:  # dim light
        levels = np.rint(levels * random.uniform(0.15, 0.5))
    if random.random() < 0.2:  # a hand or a microphone
        top, left = random.integers(0, SEEN - 8, 2)
        levels[:, top : top + 12, left : left + 12] = levels.mean() * random.uniform(0.3, 1.5)
    return levels + random.standard_normal(levels.shape, np.float32) * random.uniform(0, 2.5)


def _spoil_sound(rows: np.ndarray, others: list[Clip], random: np.random.Generator) -> np.ndarray:
    def colour(spread: float) -> np.ndarray:
        return np.interp(np.arange(BANDS), np.linspace(0, BANDS, 6), random.normal(0, spread, 6))

    # Another length of vocal tract.
    power = np.exp(_sample(rows.T, np.arange(BANDS) * random.uniform(0.93, 1.07) + random.uniform(-1, 1)).T)
    level, mixed = power.mean(axis=0), power.copy()
    if random.random() < 0.4:  # noise
        mixed += level * np.exp(colour(1) + random.uniform(-7, -1.5)) * random.gamma(4, 0.25, power.shape)
    if random.random() < 0.25:  # music: notes that start on a beat and die away
        beat, times = int(random.integers(8, 26)), np.arange(len(power))
        notes = np.exp(random.normal(0, 1.5, (len(power) // beat + 1, BANDS)))[times // beat]
        mixed += (
            level * notes * np.exp(random.uniform(-6, -2) - (times % beat)[:, None] * random.uniform(0, 0.3))
        )
    if random.random() < 0.15:  # another voice
        other = others[random.integers(len(others))].spectrum
        babble = np.exp(np.resize(np.roll(other, random.integers(len(other)), axis=0), power.shape))
        mixed += babble * power.mean() / babble.mean() * np.exp(random.uniform(-5, -2))
    if random.random() < 0.3:  # a room's echo
        decay = random.uniform(0.4, 0.85)
        echo = np.tril(decay ** np.abs(np.subtract.outer(*[np.arange(len(power))] * 2)), -1)
        mixed += echo @ mixed * random.uniform(0.02, 0.3)
    levels = np.log(mixed)
    if random.random() < 0.4:  # a lost band
        lowest = random.integers(BANDS - 4)
        levels[:, lowest : lowest + random.integers(2, 10)] = levels.mean()
    return (levels.mean() + (levels - levels.mean()) * random.uniform(0.8, 1.2) + colour(0.7)).astype(
        np.float32
    )
