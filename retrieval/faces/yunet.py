"""Find faces with YuNet."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import onnx

from index.box import Box
from retrieval.faces.detection import Detection
from retrieval.media.frame import Frame
from retrieval.onnx_session import open_session

STRIDES = 8, 16, 32
MIN_CONFIDENCE = 0.6
# The picture's longer side when looking for new faces, and the least when following known ones.
FULL_SIDE, LEAST_SIDE = 640, 192
# Landmarks are steady on faces of this many pixels, and a larger picture only costs more.
FACE_PIXELS = 48
# Larger faces than this can be missed.
MOST_FACE_PIXELS = 280


class YuNet:
    def __init__(self, path: Path) -> None:
        model = onnx.load(path)
        # The file declares a fixed size, though the network takes any multiple of 32.
        for name, side in zip(
            ("height", "width"), model.graph.input[0].type.tensor_type.shape.dim[2:], strict=True
        ):
            side.dim_param = name
        for output in model.graph.output:
            output.type.tensor_type.ClearField("shape")
        del model.graph.value_info[:]
        self._session = open_session(model.SerializeToString())
        self._outputs = [f"{part}_{stride}" for stride in STRIDES for part in ("cls", "obj", "bbox", "kps")]

    def detect(self, frame: Frame, known: Sequence[Box], thorough: bool) -> list[Detection]:
        longer = max(frame.width, frame.height)
        heights = [box.height * frame.height for box in known]
        if thorough:
            scale = min(FULL_SIDE / longer, 2.0, *(MOST_FACE_PIXELS / height for height in heights))
        else:
            wanted = FACE_PIXELS / min(heights) if heights else FULL_SIDE / 2 / longer
            scale = min(max(wanted, LEAST_SIDE / longer), FULL_SIDE / longer, 2.0)
        # Whole strides, at the price of a slight stretch, leave few sizes for the runtime to plan.
        width, height = (max(1, round(side * scale / 32)) * 32 for side in (frame.width, frame.height))
        planes = frame.colour(width, height).transpose(2, 0, 1)[None].astype(np.float32, order="C")
        outputs = self._session.run(self._outputs, {"input": planes})

        found = []
        for level, stride in enumerate(STRIDES):
            face, anything, boxes, points = (output[0] for output in outputs[4 * level : 4 * level + 4])
            confidences = np.sqrt((face * anything).clip(0, 1))[:, 0]
            to_fraction = np.array([stride / width, stride / height])
            for cell in np.flatnonzero(confidences > MIN_CONFIDENCE):
                origin = np.array(divmod(cell, width // stride)[::-1])
                size = np.exp(boxes[cell, 2:]) * to_fraction
                corner = (origin + boxes[cell, :2]) * to_fraction - size / 2
                landmarks = (origin + points[cell].reshape(5, 2)) * to_fraction * (frame.width, frame.height)
                box = Box(*corner.tolist(), *size.tolist())
                found.append(Detection(box, landmarks.astype(np.float32), float(confidences[cell])))
        kept = cv2.dnn.NMSBoxes([face.box for face in found], [face.confidence for face in found], 0.0, 0.3)
        return [found[position] for position in kept]
