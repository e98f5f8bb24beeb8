"""The command that writes out one video."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from retrieval.api import Library, RetrieveError
from retrieval.cli.flags import LibraryFlag
from retrieval.cli.output import say
from retrieval.exports.formats import VIDEO_SUFFIXES, Progress, suffix_of

ForceFlag = Annotated[bool, Option("--force", help="Replace the exported file if it exists.")]


def export(
    video: Annotated[Path, Argument(metavar="VIDEO", help="An indexed video: its path or its name.")],
    file: Annotated[Path, Argument(metavar="FILE", help=f"Ends in one of {' '.join(VIDEO_SUFFIXES)}")],
    force: ForceFlag = False,
    library: LibraryFlag = None,
) -> None:
    """Write out who speaks and who is seen in one video.

    .rttm says who speaks when, .vtt is subtitles with voices, .eaf is for ELAN, .json holds everything, and
    .mp4 is the video with boxes, names, roles and speaking scores drawn on it.
    """
    from retrieval.sidecars.find import sidecars_of

    check_suffix(file, VIDEO_SUFFIXES)
    with Library(library) as opened, writing(file) as progress:
        opened.export_video(found := opened.video(video), file, force, progress)
    if any(map(file.expanduser().samefile, sidecars_of(found.path, None))):
        say("It lies beside the video under the same name, so the next `retrieve index` will read it.")


def check_suffix(file: Path, known: Sequence[str]) -> None:
    try:
        suffix_of(file, known)
    except RetrieveError as error:
        raise typer.BadParameter(str(error)) from None


@contextmanager
def writing(file: Path) -> Iterator[Progress]:
    """Shows a bar on a terminal while an MP4 file is encoded, and says when the file is there."""
    hidden = not sys.stderr.isatty() or file.suffix.lower() != ".mp4"
    # Being told to stop then clears up the unfinished file, as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with typer.progressbar(length=100, file=sys.stderr, hidden=hidden) as bar:
            yield lambda share: bar.update(int(100 * share) - bar.pos)
    finally:
        signal.signal(signal.SIGTERM, before)
    say(f"Wrote {file}.")


COMMANDS: tuple[Callable[..., None], ...] = (export,)
