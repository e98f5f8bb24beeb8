"""Find faces with YuNet."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from index.records.box import WHOLE_PICTURE, Box
from retrieval.analysis.faces.detection import SAME_FACE, Detection, distinct
from retrieval.media.colour import Matrix
from retrieval.media.frame import Frame, Image
from retrieval.models.files import YUNET, fetch
from retrieval.models.running import Network

if TYPE_CHECKING:
    from onnx import GraphProto

STRIDES = 8, 16, 32
MIN_CONFIDENCE = 0.55
# The picture's longer side at full detail. YuNet then finds faces from 10 to 300 pixels tall.
FULL_SIDE = 640
# A large face in profile is found best in a small picture, which costs so little that it is searched often.
CLOSE_UP = 0.25
# A known face is looked for in a tile around it, at half the tile's height. A whole picture costs 25 tiles.
TILE = 96


def _take_any_size(graph: "GraphProto") -> None:
    """The file declares a fixed size, though the network takes any multiple of 32."""
    height, width = graph.input[0].type.tensor_type.shape.dim[2:]
    height.dim_param, width.dim_param = "height", "width"
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    del graph.value_info[:]


class YuNet:
    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(YUNET, models), _take_any_size)
        self._outputs = [f"{part}_{stride}" for stride in STRIDES for part in ("cls", "obj", "bbox", "kps")]

    def detect(self, frame: Frame, known: Sequence[Box], detail: float) -> list[Detection]:
        # The detector does not mind a slight cast of colour, which would take time to correct.
        frame, found, anywhere = replace(frame, matrix=Matrix.BT601), [], []
        for box in known:
            area = frame.around(box.centre, box.height, box.height, box.height)
            faces = self._find(frame, area, frame.cut_out(TILE, TILE, area))
            # The tile may hold part of a neighbour, who has a tile of their own.
            found += sorted(faces, key=lambda face: -face.box.iou(box))[:1]
        for share in filter(None, (detail, 0 if known else CLOSE_UP)):
            scale = min(share * FULL_SIDE / max(frame.width, frame.height), 2.0)
            # Whole strides, at the price of a slight stretch.
            width, height = (max(1, round(side * scale / 32)) * 32 for side in (frame.width, frame.height))
            anywhere += self._find(frame, WHOLE_PICTURE, frame.colour(width, height))
        return found + distinct(sorted(anywhere, key=lambda face: -face.confidence))

    def _find(self, frame: Frame, area: Box, image: Image) -> list[Detection]:
        """The faces in an image of this area of the frame, surest first."""
        height, width = image.shape[:2]
        planes = image.transpose(2, 0, 1)[None].astype(np.float32, order="C")
        outputs = self._network.run(planes, self._outputs)
        levels = [[output[0] for output in outputs[at : at + 4]] for at in range(0, len(outputs), 4)]
        cells = []
        for stride, (face, anything, boxes, points) in zip(STRIDES, levels, strict=True):
            squared = (face * anything)[:, 0]
            for cell in np.flatnonzero(squared > MIN_CONFIDENCE**2).tolist():
                (row, column), (x, y, *logs) = divmod(cell, width // stride), boxes[cell].tolist()
                across, down = stride / width * area.width, stride / height * area.height
                wide, tall = math.exp(logs[0]) * across, math.exp(logs[1]) * down
                left, top = area.x + column * across, area.y + row * down
                box = Box(left + x * across - wide / 2, top + y * down - tall / 2, wide, tall)
                cells.append((float(squared[cell]) ** 0.5, box, points[cell], (across, down), (left, top)))
        found: list[Detection] = []
        for confidence, box, marks, step, origin in sorted(cells, key=lambda cell: -cell[0]):
            if all(box.iou(face.box) < SAME_FACE for face in found):
                landmarks = (marks.reshape(5, 2) * step + origin) * (frame.width, frame.height)
                found.append(Detection(box, landmarks, confidence))
        return found
