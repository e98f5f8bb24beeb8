"""Open a media file so that nothing else can be opened through it."""

import stat
from pathlib import Path

import av
from av.container import InputContainer

from index.errors import RetrieveError
from retrieval.media.limits import MAX_PIXELS
from retrieval.media.transport.window import Window

# Formats that hold their own content. Playlists, manifests and picture sequences name other files or
# addresses, so they are left out; QuickTime's references to other files are off by default.
FORMATS = (
    "asf,avi,dv,flv,gxf,ivf,lxf,matroska,mov,mpeg,mpegts,mxf,nsv,nut,nuv,ogg,rm,ty,wtv,yuv4mpegpipe,"
    "dnxhd,h264,hevc,m4v,mpegvideo,obu,vc1,"
    "aac,ac3,aiff,amr,ape,au,caf,dts,eac3,flac,loas,mp3,nistsphere,w64,wav,wv"
)
_PLAYLIST_MARKS = (b"#EXTM3U", b"ffconcat", b"<MPD", b"[playlist]")
# As much of a file's start as is needed to say why it does not open.
_HEAD_BYTES = 1024
_READ_BYTES = 2**18
_DECODING = {"max_pixels": str(MAX_PIXELS)}


def open_window(window: Window, seconds: float = 0.0) -> InputContainer:
    """Its streams are learnt from its first `seconds`, or else from as many as FFmpeg sees fit."""
    settings = {"analyzeduration": str(round(seconds * av.time_base))}
    return av.open(
        window, "r", "mpegts", _DECODING, settings, metadata_errors="replace", buffer_size=_READ_BYTES
    )


def open_container(path: Path) -> InputContainer:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise RetrieveError(f"{path}: not a regular file.")
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise RetrieveError(f"{path}: cannot be read: {error.strerror}.") from error
    guards = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    try:
        # The prefix keeps a name such as "rtp:news.ts" from being taken for an address.
        return av.open(
            f"file:{path}",
            container_options=guards,
            options=_DECODING,
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        raise RetrieveError(f"{path}: {_why_unopened(head)}") from error


def restarts_clock(container: InputContainer) -> bool:
    """Whether this is a broadcast stream, whose timestamps may jump and whose stated length is a guess."""
    return av.format.Flags.ts_discont in av.format.Flags(container.format.flags)


def _why_unopened(head: bytes) -> str:
    if not head:
        return "the file is empty. Copy it again."
    if head[4:8] == b"ftyp":
        return "the file ends before its index, or the index is damaged. If it was cut short, copy it again."
    if any(mark in head for mark in _PLAYLIST_MARKS):
        return "a playlist, not a recording. Index the files that it lists."
    return "not a video or sound file, or its start is damaged."
