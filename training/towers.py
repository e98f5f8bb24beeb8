"""The network: one tower for mouths and one for sound, each giving a unit vector for every step."""

import numpy as np
import torch
from scipy.fft import dct
from torch import Tensor, nn
from torch.nn import functional

from retrieval.analysis.lips.synchrony import BANDS, ROWS_PER_STEP

WIDTH, OUTPUTS = 64, 16
# Cepstra kept of each spectrum: its envelope, which the mouth shapes, without the pitch, which it does not.
CEPSTRA = 12


def detrend(series: Tensor, steps: int) -> Tensor:
    """Remove the local mean, which holds who it is and not what they say."""
    return series - functional.avg_pool1d(series, steps, 1, steps // 2, count_include_pad=False)


def _temporal(inputs: int, outputs: int, steps: int, stride: int = 1) -> nn.Module:
    convolution = nn.Conv1d(inputs, outputs, steps, stride, (steps - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.ReLU())


def _spatial(inputs: int, outputs: int, side: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, side, 2, (side - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(0.1), _temporal(WIDTH, WIDTH, 5), nn.Conv1d(WIDTH, OUTPUTS, 3, 1, 1)
        )

    def forward(self, series: Tensor) -> Tensor:
        return functional.normalize(self.layers(series), dim=1).transpose(1, 2)


class MouthTower(nn.Module):
    """Takes batch x steps x 32 x 32 grey levels."""

    def __init__(self) -> None:
        super().__init__()
        self.picture = nn.Sequential(
            _spatial(2, 16, 4),
            _spatial(16, 32, 3),
            _spatial(32, 48, 3),
            nn.Flatten(),
            nn.Linear(48 * 16, WIDTH),
        )
        self.head = Head()

    def forward(self, mouths: Tensor) -> Tensor:
        level = mouths - mouths.mean((2, 3), keepdim=True)
        level = level / (level.square().mean((2, 3), keepdim=True) + 16).sqrt()
        padded = torch.cat([level[:, :1], level, level[:, -1:]], 1)
        planes = torch.stack([level, 2 * (padded[:, 2:] - padded[:, :-2])], 2).flatten(0, 1)
        if self.training:
            planes = planes.contiguous(memory_format=torch.channels_last)
        features = self.picture(planes).reshape(mouths.shape[0], -1, WIDTH)
        return self.head(detrend(features.transpose(1, 2), 25))


class SoundTower(nn.Module):
    """Takes batch x rows x bands of log-mel power."""

    def __init__(self) -> None:
        super().__init__()
        waves = dct(np.eye(BANDS), axis=0, norm="ortho")[:CEPSTRA]
        self.envelope = torch.tensor(waves.T @ waves, dtype=torch.float32)
        self.spectrum = nn.Sequential(_temporal(BANDS, WIDTH, 3), _temporal(WIDTH, WIDTH, 4, ROWS_PER_STEP))
        self.head = Head()

    def forward(self, rows: Tensor) -> Tensor:
        # The floor makes digital silence no quieter than a quiet room.
        levels = rows.clamp(min=5.0) @ self.envelope
        return self.head(self.spectrum(detrend(levels.transpose(1, 2), 49) / 2))
