"""The commands that fill the library."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from retrieval.api import Batch, Hooks, Library, Options, Outcome, Status
from retrieval.cli.flags import JsonFlag, LibraryFlag, ModelsFlag
from retrieval.cli.output import clock, counted, damage, form_of, person_row, print_table, say, show

# The summary after indexing shows this many people.
MOST_SUMMARISED = 20

JobsFlag = Annotated[int | None, Option(metavar="N", min=1, help="Cores to use. Default: all.")]


def index(
    paths: Annotated[
        list[Path] | None, Argument(metavar="PATH...", readable=False, help="Files, or folders to search.")
    ] = None,
    speakers: Annotated[
        Path | None, Option(metavar="FILE", help="Who speaks when. Default: STEM.rttm beside the video.")
    ] = None,
    sidecars: Annotated[
        Path | None, Option(metavar="DIR", help="Also look here for subtitles and speaker files.")
    ] = None,
    catalogue: Annotated[
        Path | None, Option(metavar="FILE", help="A table of each file's broadcast date, channel and so on.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of text files that are not Unicode, such as cp1250.")
    ] = None,
    kit: Annotated[Literal["auto", "neural", "classic"], Option(help="The set of models to use.")] = "auto",
    models: ModelsFlag = None,
    diarizer: Annotated[
        Literal["builtin", "pyannote"] | None, Option(help="What finds who speaks when. Default: builtin.")
    ] = None,
    pipeline: Annotated[Path | None, Option(metavar="DIR", help="A local pyannote.audio pipeline.")] = None,
    audio_track: Annotated[
        int | None, Option(metavar="N", min=1, help="Counted from 1. Default: the main programme.")
    ] = None,
    no_captions: Annotated[bool, Option("--no-captions", help="Don't read names off the screen.")] = False,
    transcribe: Annotated[
        bool | None, Option("--transcribe/--no-transcribe", help="Recognise speech. Default: yes.")
    ] = None,
    speech_model: Annotated[
        str | None, Option(metavar="NAME|DIR", help="The Whisper model to use. Default: base.")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The language spoken, such as en. Default: detected.")
    ] = None,
    gait: Annotated[bool, Option("--gait", help="Also find people who walk past a still camera.")] = False,
    rig: Annotated[
        Path | None, Option(metavar="FILE", help="Index the calibrated cameras that this TOML file lists.")
    ] = None,
    jobs: JobsFlag = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Analyse on this Dask scheduler.")] = None,
    timeout: Annotated[
        int, Option(metavar="S", min=0, help="Give up a file after this long without progress; 0 is never.")
    ] = Batch.timeout,
    force: Annotated[bool, Option("--force", help="Analyse again even what has not changed.")] = False,
    upgrade: Annotated[
        bool, Option("--upgrade", help="Analyse again what `videos` shows as outdated. Alone: all of it.")
    ] = False,
    library: LibraryFlag = None,
) -> None:
    """Find who is seen and heard in videos, and add them to the library."""
    if not (paths or upgrade or rig):
        raise typer.BadParameter("Give the files or folders to index.")
    options = Options(
        kit=kit,
        models=models,
        diarizer=diarizer,
        pipeline=pipeline,
        speakers=speakers,
        audio_track=audio_track,
        captions=not no_captions,
        sidecars=sidecars,
        encoding=encoding,
        transcribe=transcribe,
        speech_model=speech_model,
        language=language,
        gait=gait,
        rig=rig,
    )
    batch = Batch(jobs, cluster, force, catalogue, timeout, upgrade)
    with Library(library) as opened:
        if not rig and not (paths := paths or [video.path for video in opened.videos() if video.outdated]):
            say("No video is outdated.")
            return
        try:
            with _progress_bar("Indexing") as progress:
                outcomes = opened.index(paths or [], options, batch, Hooks(progress, _tell, say))
        except KeyboardInterrupt:
            say("Stopped. What was finished is in the library, and the same command carries on from there.")
            raise
        found = opened.people_in(
            each.video for each in outcomes if each.video and each.status is Status.INDEXED
        )
    found.sort(key=lambda person: person.name is None)
    print_table([person_row(person) for person in found[:MOST_SUMMARISED]])
    if len(found) > MOST_SUMMARISED:
        say(f"And {len(found) - MOST_SUMMARISED:,} more, whom `retrieve people` lists.")
    counts = Counter(outcome.status for outcome in outcomes)
    if len(outcomes) > 1 or not counts[Status.FAILED]:
        tally = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
        people = f"; {counted(len(found), 'person', 'people')} found" if counts[Status.INDEXED] else ""
        say(f"{counted(len(outcomes), 'file')}: {tally}{people}.")
    raise typer.Exit(1 if counts[Status.FAILED] else 0)


def relink(jobs: JobsFlag = None, library: LibraryFlag = None) -> None:
    """Work out roles, names and people again, without reading the videos."""
    with Library(library) as opened:
        before = len(opened.people())
        with _progress_bar("Relinking") as progress:
            opened.relink(Hooks(progress, notify=say), jobs)
        say(f"{counted(len(opened.people()), 'person', 'people')}; there were {before:,}.")


def models(
    download: Annotated[
        bool, Option("--download", help="Get any that are missing, for use offline.")
    ] = False,
    folder: ModelsFlag = None,
    as_json: JsonFlag = False,
    library: LibraryFlag = None,
) -> None:
    """Show the neural kit's models and the recogniser's, and where they are."""
    from retrieval.models.files import MODELS, fetch, find
    from retrieval.models.whisper import default_files

    files = {model: (fetch if download else find)(model, folder) for model in MODELS}
    files |= default_files(folder, download)
    records = [
        {"model": model.name, "job": model.job, "licence": model.licence, "file": path and str(path)}
        for model, path in files.items()
    ]
    rows: list[dict[str, object]] = [
        {key.capitalize(): value or "not downloaded" for key, value in record.items()} for record in records
    ]
    show(form_of(as_json, as_csv=False), records, rows)
    if not all(files.values()):
        say("`retrieve models --download` gets those that are missing.")


def _tell(outcome: Outcome) -> None:
    if outcome.reason:
        say(outcome.reason)
    elif outcome.video and outcome.status is Status.INDEXED:
        note = f"; {damage(outcome.video)}" if outcome.video.lost else ""
        say(f"{outcome.path}: indexed {clock(outcome.video.seconds)} with the {outcome.video.kit} kit{note}.")


@contextmanager
def _progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """In a log, the line for each file is progress enough."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn

    columns = (
        doing,
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        "so far,",
        TimeRemainingColumn(),
    )
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, "left", console=console, transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("", total=1.0)
        yield lambda share: bar.update(task, completed=share)


COMMANDS: tuple[Callable[..., None], ...] = (index, relink, models)
