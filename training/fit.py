"""Fit the towers without labels: a mouth must pick its own sound from all others in the batch."""

import logging
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from retrieval.analysis.lips.synchrony import middle
from training.augment import window
from training.footage import Clip
from training.towers import MouthTower, SoundTower

BATCH = 16
# Steps that are matched as one run.
RUN = 5
SHARPNESS = 10.0
# At these shares of the training, each file's lag is estimated and unlabelled clips are admitted.
REVIEWS = 0.2, 0.45
MOST_LAG = 8
# An unlabelled clip that agrees with its sound less than this is dubbed, masked or silent.
MIN_AGREEMENT = 0.2


class Towers(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mouth, self.sound = MouthTower(), SoundTower()

    @torch.no_grad()
    def embed(self, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
        self.eval()
        mouths, rows = torch.from_numpy(middle(list(clip.mouths))), torch.from_numpy(clip.spectrum)
        return self.mouth(mouths[None])[0].numpy(), self.sound(rows[None])[0].numpy()


def agreement(seen: np.ndarray, heard: np.ndarray, lag: int) -> float:
    """The mean agreement when the sound is taken to come `lag` steps late."""
    return float(np.diagonal(seen @ heard.T, lag).mean())


def fit(clips: list[Clip], updates: int, seed: int) -> Towers:
    torch.manual_seed(seed)
    random, towers = np.random.default_rng(seed), Towers()
    optimiser = torch.optim.AdamW(towers.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=updates, pct_start=0.1)
    used = [clip for clip in clips if clip.trusted]
    chances = _chances(used)
    for update in range(updates):
        if update in [round(share * updates) for share in REVIEWS]:
            used = _review(towers, clips)
            chances = _chances(used)
        windows = [
            window(used[pick], used, random) for pick in random.choice(len(used), BATCH, False, chances)
        ]
        mouths, rows = (torch.from_numpy(np.array(side, np.float32)) for side in zip(*windows, strict=True))
        towers.train()
        loss = _contrast(towers.mouth(mouths), towers.sound(rows))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if update % 500 == 0:
            logging.info("update %d of %d: loss %.2f on %d clips", update, updates, loss.item(), len(used))
    return towers.eval()


def _chances(clips: list[Clip]) -> np.ndarray:
    """Someone with four times the footage is drawn only twice as often."""
    steps: Counter[str] = Counter()
    for clip in clips:
        steps[clip.person] += len(clip.mouths)
    weights = np.array([len(clip.mouths) / steps[clip.person] ** 0.5 for clip in clips])
    return weights / weights.sum()


def _review(towers: Towers, clips: list[Clip]) -> list[Clip]:
    lags = range(-MOST_LAG, MOST_LAG + 1)
    curves = [np.array([agreement(*pair, lag) for lag in lags]) for pair in map(towers.embed, clips)]
    by_file: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(lags)))
    for clip, curve in zip(clips, curves, strict=True):
        by_file[clip.file] += curve * len(clip.mouths)
    return [
        replace(clip, lag=lags[best])
        for clip, curve in zip(clips, curves, strict=True)
        if curve[best := int(by_file[clip.file].argmax())] >= MIN_AGREEMENT or clip.trusted
    ]


def _contrast(seen: Tensor, heard: Tensor) -> Tensor:
    seen, heard = (side.unfold(1, RUN, 1).flatten(2).flatten(0, 1) for side in (seen, heard))
    scores, own = seen @ heard.T * (SHARPNESS / RUN), torch.arange(len(seen))
    return (functional.cross_entropy(scores, own) + functional.cross_entropy(scores.T, own)) / 2
