"""The size at which to show a stream whose pictures may change size."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.video.stream import VideoStream

from retrieval.media.container import open_container, open_window
from retrieval.media.limits import MAX_PIXELS
from retrieval.media.parts import Part
from retrieval.media.pictures import SHORT_SIDE, Size, displayed_size
from retrieval.media.transport.window import Window

# One picture is looked at for each stretch of this length, up to this many.
PROBE_EVERY_SECONDS, MOST_PROBES = 30, 12
# A key frame comes within this time in a broadcast.
KEY_FRAME_SECONDS = 1.0
# Only in these can a picture have another size than the one before.
_RESIZABLE = "h264", "hevc", "mpeg1video", "mpeg2video", "mpeg4", "vp8", "vp9", "libdav1d", "flv", "mjpeg"


def larger_size(path: Path, part: Part) -> Size | None:
    """The displayed size of the largest picture further on, if it has more pixels than the first."""
    first = part.picture
    if first and (min(first.width, first.height) >= SHORT_SIDE or first.codec_context.name not in _RESIZABLE):
        return None
    count = min(MOST_PROBES, int(part.seconds // PROBE_EVERY_SECONDS) + 1)
    shares = [(2 * probe + 1) / (2 * count) for probe in range(count)]
    found = (
        _in_transport(path, part, shares)
        if part.window
        else _by_seeking(path, first, shares)
        if first
        else ()
    )
    pixels, size = max((each for each in found if each[0] <= MAX_PIXELS), default=(0, None))
    return size if pixels > (first.width * first.height if first else 0) else None


def _by_seeking(path: Path, stream: VideoStream, shares: list[float]) -> Iterator[tuple[int, Size]]:
    with open_container(path) as container:
        twin = container.streams[stream.index]
        assert isinstance(twin, VideoStream)
        for share in shares:
            with suppress(av.FFmpegError, IndexError):
                container.seek(round((container.start_time or 0) + (container.duration or 0) * share))
                yield from _next_size(container, twin)


def _in_transport(path: Path, part: Part, shares: list[float]) -> Iterator[tuple[int, Size]]:
    """Further on, the programme may be in other streams."""
    with path.open("rb") as file:
        for share in shares:
            window = Window(file, round(path.stat().st_size * share))
            with suppress(av.FFmpegError, IndexError), open_window(window, KEY_FRAME_SECONDS) as container:
                for stream in container.streams.video:
                    if stream.codec_context and (
                        not part.rivals or (part.picture and stream.id == part.picture.id)
                    ):
                        yield from _next_size(container, stream)
                        break


def _next_size(container: av.container.InputContainer, stream: VideoStream) -> Iterator[tuple[int, Size]]:
    stream.codec_context.options = {"skip_loop_filter": "all"}
    key = next((packet for packet in container.demux(stream) if packet.is_keyframe), None)
    for picture in [*stream.decode(key), *stream.decode(None)][:1] if key else ():
        yield picture.width * picture.height, displayed_size(stream, picture)
