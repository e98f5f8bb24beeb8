"""The command that writes out whole videos."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from retrieval.api import Library, Query, RetrieveError, Scope, Video
from retrieval.cli.flags import ChannelFlag, FromFlag, LibraryFlag, ProgrammeFlag, ToFlag, VideoFlag, scope_of
from retrieval.cli.output import counted, say
from retrieval.exports.formats import BASE_URL, VIDEO_SUFFIXES, Progress, suffix_of

ForceFlag = Annotated[bool, Option("--force", help="Replace the exported file if it exists.")]


def export(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="VIDEO FILE | [VIDEO...] FOLDER",
            help=f"Indexed videos, by path or name. FILE ends in one of {' '.join(VIDEO_SUFFIXES)}",
        ),
    ],
    suffix: Annotated[
        str | None,
        Option("--format", metavar="SUFFIX", help="Write this for each video, or for all, into FOLDER."),
    ] = None,
    video: VideoFlag = None,
    since: FromFlag = None,
    until: ToFlag = None,
    channel: ChannelFlag = None,
    programme: ProgrammeFlag = None,
    base_url: Annotated[
        str, Option(metavar="URL", help="Where a IIIF manifest and its video will be served.")
    ] = BASE_URL,
    force: ForceFlag = False,
    library: LibraryFlag = None,
) -> None:
    """Write out who speaks and who is seen in one video, or in many.

    .srt, .vtt and .txt are the transcript with speakers' names, .rttm says who speaks when, .eaf is for ELAN,
    .csv lists everyone, .pbcore.xml and .iiif.json are for catalogues, .json holds everything, and .mp4 is
    the video with boxes, names, roles and speaking scores drawn on it.
    """
    *named, target = paths
    scope, failures = scope_of(video, since, until, channel, programme), list[str]()
    if suffix is None:
        if len(named) != 1 or scope != Scope() or target.is_dir():
            raise typer.BadParameter("Give one VIDEO and a FILE, or a FOLDER with --format.")
        check_suffix(target, VIDEO_SUFFIXES)
    elif f".{suffix.lstrip('.').lower()}" not in VIDEO_SUFFIXES:
        raise typer.BadParameter(f"--format is one of {', '.join(each[1:] for each in VIDEO_SUFFIXES)}.")
    elif target.suffix[1:2].isalpha() and not target.is_dir():
        raise typer.BadParameter(
            f"With --format, the last argument is a FOLDER, but {target} looks like a file."
        )
    with Library(library) as opened, writing(target, suffix is not None) as progress:
        if suffix is None:
            opened.export_video(found := opened.video(named[0]), target, force, progress, base_url)
            written = {found: target.expanduser()}
        else:
            chosen = _chosen(opened, named, scope)
            written, failed = opened.export_videos(chosen, target, suffix, force, progress, base_url)
            failures = [each.reason for each in failed]
    say(f"Wrote {target}." if suffix is None else f"Wrote {counted(len(written), 'file')} in {target}.")
    _warn(written, base_url)
    if failures:
        raise RetrieveError("\n".join(failures))


def _chosen(library: Library, named: list[Path], scope: Scope) -> list[Video]:
    """A name may be that of a folder, or a pattern."""
    videos = library.videos(scope)
    if named:
        fitting = (library.videos(Scope(str(each))) or [library.video(each)] for each in named)
        wanted = {video.id for own in fitting for video in own}
        videos = [video for video in videos if video.id in wanted]
    if not videos:
        raise RetrieveError("\n".join(["No videos found.", *library.advice(Query(scope=scope))]))
    return videos


def _warn(written: dict[Video, Path], base_url: str) -> None:
    from retrieval.sidecars.find import sidecars_of

    beside = ((video, file) for video, file in written.items() if file.name.startswith(video.path.stem))
    if any(any(map(file.samefile, sidecars_of(video.path, None))) for video, file in beside):
        say("It lies beside the video under the same name, so the next `retrieve index` will read it.")
    if base_url == BASE_URL and any(file.name.endswith("iiif.json") for file in written.values()):
        say(f"Its addresses begin with {BASE_URL}. Give the real folder's with --base-url.")


def check_suffix(file: Path, known: Sequence[str]) -> None:
    try:
        suffix_of(file, known)
    except RetrieveError as error:
        raise typer.BadParameter(str(error)) from None


@contextmanager
def writing(file: Path, many: bool = False) -> Iterator[Progress]:
    """Shows a bar on a terminal while an MP4 file is encoded, or many files are written."""
    hidden = not sys.stderr.isatty() or not (many or file.suffix.lower() == ".mp4")
    # Being told to stop then clears up the unfinished file, as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with typer.progressbar(length=100, file=sys.stderr, hidden=hidden) as bar:
            yield lambda share: bar.update(int(100 * share) - bar.pos)
    finally:
        signal.signal(signal.SIGTERM, before)


COMMANDS: tuple[Callable[..., None], ...] = (export,)
