"""Choose the format by the file's suffix. Each is imported only when it is asked for."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from index.errors import RetrieveError
from index.query.pictures import portrait
from index.query.ranking import list_people
from index.records.analysis import Analysis
from index.records.answers import Hit, Person, Sighting
from index.records.reports import Report
from index.storage.database import Database
from retrieval.exports.destination import Destinations, destination
from retrieval.exports.editing.clips import Cutting, clips_of
from retrieval.exports.fields import hit_fields
from retrieval.exports.tables import csv_bytes, csv_of_columns, json_of_columns, json_text

CUT_SUFFIXES = (".edl", ".otio", ".mp4")
HIT_SUFFIXES = (*CUT_SUFFIXES, ".html", ".json", ".csv")
VIDEO_SUFFIXES = (
    ".srt",
    ".vtt",
    ".txt",
    ".rttm",
    ".eaf",
    ".csv",
    ".pbcore.xml",
    ".iiif.json",
    ".json",
    ".mp4",
)
REPORT_SUFFIXES = (".xlsx", ".png", ".html", ".json", ".csv")
PEOPLE_SUFFIXES = (".html",)
# IIIF takes only web addresses. This is where `python -m http.server` serves a folder.
BASE_URL = "http://localhost:8000/"

# Is told what share of an MP4 file has been encoded.
Progress = Callable[[float], None] | None


def suffix_of(path: Path, known: Sequence[str]) -> str:
    for suffix in known:
        if path.suffix and f".{path.name}".lower().endswith(suffix):
            return suffix
    choices = " or ".join(filter(None, (", ".join(known[:-1]), known[-1])))
    raise RetrieveError(f"{path}: the name must end in {choices}.")


def write_hits(
    db: Database, hits: Sequence[Hit], path: Path, force: bool, progress: Progress, cutting: Cutting
) -> list[Path]:
    suffix = suffix_of(path, HIT_SUFFIXES)
    if not hits:
        raise RetrieveError(f"{path}: not written, as there are no hits.")
    if suffix == ".edl":
        from retrieval.exports.editing.edl import edl_texts

        return _write_numbered(Destinations(db, force), path, edl_texts(clips_of(hits, cutting), path.stem))
    with destination(db, path, force) as part:
        match suffix:
            case ".json":
                part.write_bytes(json_text(map(hit_fields, hits)).encode())
            case ".csv":
                part.write_bytes(csv_bytes([hit_fields(hit) for hit in hits]))
            case ".otio":
                if not find_spec("opentimelineio"):
                    raise RetrieveError(f"{path}: this format needs `pip install opentimelineio` first.")
                from retrieval.exports.editing.otio import otio_text

                part.write_bytes(otio_text(clips_of(hits, cutting), path.stem).encode())
            case ".html":
                from retrieval.exports.contact_sheet import sheet_text
                from retrieval.exports.footage import pictures_of

                part.write_bytes(sheet_text(hits, pictures_of(db, hits)).encode())
            case ".mp4":
                from retrieval.exports.footage import require_files
                from retrieval.media.encoding.excerpts import Excerpt, write_excerpts

                require_files(db, {hit.video for hit in hits})
                excerpts = [Excerpt(clip.video, clip.span) for clip in clips_of(hits, cutting)]
                write_excerpts(part, excerpts, progress=progress)
    return [path]


def write_video(to: Destinations, analysis: Analysis, path: Path, progress: Progress, base_url: str) -> None:
    suffix = suffix_of(path, VIDEO_SUFFIXES)
    with to.file(path) as part:
        if suffix == ".mp4":
            from retrieval.exports.documents.overlay import write_overlay
            from retrieval.exports.footage import require_files

            require_files(to.db, [analysis.video])
            write_overlay(analysis, part, progress)
        elif suffix == ".csv":
            from retrieval.exports.documents.cast import cast_bytes

            part.write_bytes(cast_bytes(analysis, list_people(to.db, [analysis.video.id])))
        else:
            part.write_bytes(_document(to.db, analysis, suffix, path.name, base_url).encode())


def write_report(db: Database, report: Report, path: Path, force: bool) -> None:
    suffix = suffix_of(path, REPORT_SUFFIXES)
    if not report:
        raise RetrieveError(f"{path}: not written, as the report has no rows.")
    with destination(db, path, force) as part:
        match suffix:
            case ".json":
                part.write_bytes(json_of_columns(report.columns))
            case ".csv":
                part.write_bytes(csv_of_columns(report.columns))
            case ".xlsx":
                from retrieval.exports.reports.workbook import write_workbook

                write_workbook(report, part)
            case ".png":
                from retrieval.exports.reports.chart import chart_bytes

                part.write_bytes(chart_bytes(report, "png"))
            case ".html":
                from retrieval.exports.reports.sheet import report_page

                part.write_bytes(report_page(report).encode())


def write_people(
    db: Database, people: Sequence[Person], sightings: Mapping[str, Sighting], path: Path, force: bool
) -> None:
    from retrieval.exports.contact_sheet import portraits_text

    suffix_of(path, PEOPLE_SUFFIXES)
    with destination(db, path, force) as part:
        portraits = (portrait(db, person.number) for person in people)
        part.write_bytes(portraits_text(people, portraits, sightings).encode())


def _write_numbered(to: Destinations, path: Path, texts: list[str]) -> list[Path]:
    """One text goes to `path`. Several go to numbered files, of which none is written if one is refused."""
    digits = len(str(len(texts)))
    numbered = [path.with_stem(f"{path.stem}-{n + 1:0{digits}}") for n in range(len(texts))]
    paths = numbered if len(texts) > 1 else [path]
    with ExitStack() as files:
        for each, text in zip(paths, texts, strict=True):
            files.enter_context(to.file(each)).write_bytes(text.encode())
    return paths


def _document(db: Database, analysis: Analysis, suffix: str, file_name: str, base_url: str) -> str:
    from retrieval.exports.documents import complete, pbcore, rttm, transcript

    match suffix:
        case ".eaf":
            from retrieval.exports.documents.elan import elan_text

            return elan_text(analysis)
        case ".iiif.json":
            from retrieval.exports.documents.iiif import iiif_text

            return iiif_text(analysis, file_name, base_url)
        case ".json":
            return complete.complete_text(analysis, list_people(db, [analysis.video.id]))
    return {
        ".pbcore.xml": pbcore.pbcore_text,
        ".rttm": rttm.rttm_text,
        ".vtt": transcript.webvtt_text,
        ".srt": transcript.subrip_text,
        ".txt": transcript.plain_text,
    }[suffix](analysis)
