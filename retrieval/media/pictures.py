"""Turn decoded pictures of any shape into upright frames of one size."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.filter import Graph
from av.sidedata.sidedata import SideDataContainer
from av.video.reformatter import ColorRange
from av.video.stream import VideoStream

from retrieval.media.colour import Matrix, usual_matrix
from retrieval.media.frame import Frame

# Faces and captions gain nothing from more than HD, and every later step would pay for it.
LONG_SIDE, SHORT_SIDE = 1920, 1080
# Pixels this close to square are not worth resampling.
SQUARE_ENOUGH = 0.03
# No format has pixels wider or narrower than this; such a figure is a damaged header's.
MAX_PIXEL_ASPECT = 4
# Three planes of 8 bits, which a frame can hold as they are.
PLANAR = "yuv420p", "yuv422p", "yuv411p", "yuv444p"
# By FFmpeg's numbers. SMPTE 240M is close to BT.709.
_MATRICES = {1: Matrix.BT709, 7: Matrix.BT709, 9: Matrix.BT2020, 10: Matrix.BT2020} | dict.fromkeys(
    (4, 5, 6), Matrix.BT601
)

Size = tuple[int, int]
Filters = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class _Shape:
    width: int
    height: int
    pixel_format: str
    full_range: bool
    pixel_aspect: float
    interlaced: bool
    turn: Filters
    matrix: Matrix


class Pictures:
    """Unless a size is given, the first picture sets it. Those of another shape go between black bars.

    Frames that are `for_show` are progressive 4:2:0 with square pixels. Analysis looks at too little of each
    frame to pay for that, so its frames keep their fields and their stored width wherever they can.
    """

    def __init__(self, stream: VideoStream, for_show: bool, size: Size | None = None) -> None:
        self._stream, self._for_show, self._has_size = stream, for_show, size is not None
        stated, coded = stream.sample_aspect_ratio, stream.codec_context.sample_aspect_ratio
        # The container overrules the codec, but only the codec can change its mind at a break.
        self._stated_aspect = stated if stated != coded else None
        self._shape: _Shape | None = None
        self._graph: Graph | None = None
        # The times of the pictures inside the graph: the deinterlacer holds one back.
        self._times: deque[float] = deque()
        self._count = 0
        self.size = size or _fit((round(stream.width * self._pixel_aspect()), stream.height))

    def convert(self, picture: av.VideoFrame, time: float) -> Iterator[Frame]:
        # Broadcasts mix interlaced pictures with progressive ones, which the deinterlacer lets through.
        interlaced = picture.interlaced_frame or bool(self._shape and self._shape.interlaced)
        shape = _Shape(
            picture.width,
            picture.height,
            picture.format.name,
            picture.color_range == ColorRange.JPEG,
            self._pixel_aspect(),
            interlaced,
            _turn(picture),
            _matrix(picture),
        )
        if shape != self._shape:
            yield from self.flush()
            if not self._has_size:
                self.size, self._has_size = _fit(_displayed(shape)), True
            self._shape, self._graph = shape, _graph(shape, _filters(shape, self.size, self._for_show))
        if self._graph is None:
            yield self._frame(picture, time)
            return
        self._times.append(time)
        picture.pts = self._count = self._count + 1
        self._graph.vpush(picture)
        yield from self._pull(self._graph)

    def flush(self) -> Iterator[Frame]:
        if self._graph and self._times:
            self._graph.vpush(None)
            yield from self._pull(self._graph)
        self._times.clear()

    def _pull(self, graph: Graph) -> Iterator[Frame]:
        while self._times:
            try:
                picture = graph.vpull()
            except (BlockingIOError, EOFError):
                return
            yield self._frame(picture, self._times.popleft())

    def _frame(self, picture: av.VideoFrame, time: float) -> Frame:
        """A view of the picture's own memory, which it keeps alive."""
        planes: tuple[Any, ...] = picture.planes
        luma, blue, red = (
            np.ndarray((plane.height, plane.width), np.uint8, plane, 0, (plane.line_size, 1))
            for plane in planes
        )
        assert self._shape
        return Frame(time, *self.size, luma, blue, red, picture.interlaced_frame, self._shape.matrix)

    def _pixel_aspect(self) -> float:
        aspect = float(self._stated_aspect or self._stream.codec_context.sample_aspect_ratio or 1)
        believable = 1 / MAX_PIXEL_ASPECT <= aspect <= MAX_PIXEL_ASPECT
        return aspect if believable and abs(aspect - 1) > SQUARE_ENOUGH else 1.0


def displayed_size(stream: VideoStream, picture: av.VideoFrame) -> Size:
    pictures = Pictures(stream, for_show=False)
    list(pictures.convert(picture, 0.0))
    return pictures.size


def _matrix(picture: av.VideoFrame) -> Matrix:
    if picture.format.is_rgb or picture.format.has_palette:
        return Matrix.BT601  # It is converted by that.
    # JPEG has only the one.
    unstated = (
        Matrix.BT601
        if picture.format.name.startswith("yuvj")
        else usual_matrix(picture.width, picture.height)
    )
    return _MATRICES.get(picture.colorspace, unstated)


def side_data(picture: av.VideoFrame, kind: str) -> bytes | None:
    # `picture.side_data` would make a reference cycle, and keep every frame until the next collection.
    data = SideDataContainer(picture).get(kind)  # type: ignore[call-arg]
    return None if data is None else bytes(data)


def _turn(picture: av.VideoFrame) -> Filters:
    """The filters that do what the picture's display matrix asks."""
    matrix = side_data(picture, "DISPLAYMATRIX")
    if matrix is None:
        return ()
    (across, rise, _), (lean, down, _), _ = np.frombuffer(matrix, np.int32).reshape(3, 3).tolist()
    filters = []
    if abs(rise) > abs(across):
        filters, across, down = [("transpose", "cclock_flip")], lean, rise
    if across < 0:
        filters.append(("hflip", ""))
    if down < 0:
        # By itself vflip only reverses the row step, which a flat buffer cannot express.
        filters += [("vflip", ""), ("copy", "")]
    return tuple(filters)


def _sideways(shape: _Shape) -> bool:
    return any(name == "transpose" for name, _ in shape.turn)


def _displayed(shape: _Shape) -> Size:
    width = round(shape.width * shape.pixel_aspect)
    return (shape.height, width) if _sideways(shape) else (width, shape.height)


def _fit(size: Size) -> Size:
    return scaled(size, min(1.0, LONG_SIDE / max(size), SHORT_SIDE / min(size)))


def scaled(size: Size, scale: float = 1.0) -> Size:
    """To even numbers."""
    width, height = (max(2, round(side * scale) // 2 * 2) for side in size)
    return width, height


def fitted(size: Size, canvas: Size) -> Size:
    """The largest size of this shape that the canvas holds, or the canvas's own if that is nearly it."""
    inner = scaled(size, min(canvas[0] / size[0], canvas[1] / size[1]))
    return canvas if min(inner[0] / canvas[0], inner[1] / canvas[1]) > 1 - SQUARE_ENOUGH else inner


def _filters(shape: _Shape, canvas: Size, for_show: bool) -> Filters:
    """What brings this shape to the canvas. Nothing, if it can be used as it is."""
    size, stored = fitted(_displayed(shape), canvas), (shape.width, shape.height)
    in_place = size == canvas and stored[1] == canvas[1] and not shape.turn
    if in_place and (not for_show or (stored == canvas and not shape.interlaced)):
        usable = shape.pixel_format in (PLANAR[:1] if for_show else PLANAR) and not shape.full_range
        return () if usable else _scaling(scaled(stored), shape)
    deinterlacing = (("bwdif", "mode=send_frame:deint=interlaced"),) if shape.interlaced else ()
    padding = (("pad", f"{canvas[0]}:{canvas[1]}:-1:-1"),) if size != canvas else ()
    return *deinterlacing, *_scaling(size[::-1] if _sideways(shape) else size, shape), *shape.turn, *padding


def _scaling(size: Size, shape: _Shape) -> Filters:
    # The fast method takes half the time, but skips pixels when it shrinks.
    method = "fast_bilinear" if size[0] >= shape.width else "bilinear"
    # With one matrix on both sides, YUV is not converted.
    matrices = "in_color_matrix={0}:out_color_matrix={0}".format(shape.matrix.name.lower())
    return ("scale", f"{size[0]}:{size[1]}:flags={method}:out_range=tv:{matrices}"), ("format", "yuv420p")


def _graph(shape: _Shape, filters: Filters) -> Graph | None:
    if not filters:
        return None
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(None, shape.width, shape.height, shape.pixel_format, time_base=Fraction(1))
    steps = [graph.add(name, arguments or None) for name, arguments in filters]
    graph.link_nodes(source, *steps, graph.add("buffersink")).configure()
    return graph
