"""Choose the format by the file's suffix. Each is imported only when it is asked for."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from index.errors import RetrieveError
from index.query.ranking import list_people
from index.records.analysis import Analysis
from index.records.answers import Hit
from index.storage.database import Database
from retrieval.exports.destination import destination
from retrieval.exports.fields import hit_fields
from retrieval.exports.tables import csv_bytes, json_text

HIT_SUFFIXES = (".edl", ".otio", ".mp4", ".html", ".json", ".csv")
VIDEO_SUFFIXES = (".rttm", ".vtt", ".eaf", ".json", ".mp4")

# Is told what share of an MP4 file has been encoded.
Progress = Callable[[float], None] | None


def suffix_of(path: Path, known: Sequence[str]) -> str:
    if path.suffix.lower() not in known:
        raise RetrieveError(f"{path}: the name must end in {', '.join(known[:-1])} or {known[-1]}.")
    return path.suffix.lower()


def write_hits(db: Database, hits: Sequence[Hit], path: Path, force: bool, progress: Progress) -> None:
    suffix = suffix_of(path, HIT_SUFFIXES)
    if not hits:
        raise RetrieveError(f"{path}: not written, as there are no hits.")
    with destination(db, path, force) as part:
        match suffix:
            case ".json":
                part.write_bytes(json_text(map(hit_fields, hits)).encode())
            case ".csv":
                part.write_bytes(csv_bytes([hit_fields(hit) for hit in hits]))
            case ".edl":
                from retrieval.exports.edl import edl_text

                part.write_bytes(edl_text(hits, path.stem).encode())
            case ".otio":
                if not find_spec("opentimelineio"):
                    raise RetrieveError(f"{path}: this format needs `pip install opentimelineio` first.")
                from retrieval.exports.otio import otio_text

                part.write_bytes(otio_text(hits, path.stem).encode())
            case ".html":
                from retrieval.exports.contact_sheet import sheet_text
                from retrieval.exports.footage import pictures_of

                part.write_bytes(sheet_text(hits, pictures_of(db, hits)).encode())
            case ".mp4":
                from retrieval.exports.footage import require_files
                from retrieval.media.encoding.excerpts import Excerpt, write_excerpts

                require_files(db, {hit.video for hit in hits})
                write_excerpts(part, [Excerpt(hit.video, hit.span) for hit in hits], progress=progress)


def write_video(db: Database, analysis: Analysis, path: Path, force: bool, progress: Progress) -> None:
    suffix = suffix_of(path, VIDEO_SUFFIXES)
    with destination(db, path, force) as part:
        match suffix:
            case ".rttm":
                from retrieval.exports.rttm import rttm_text

                part.write_bytes(rttm_text(analysis).encode())
            case ".vtt":
                from retrieval.exports.webvtt import webvtt_text

                part.write_bytes(webvtt_text(analysis).encode())
            case ".eaf":
                from retrieval.exports.elan import elan_text

                part.write_bytes(elan_text(analysis).encode())
            case ".json":
                from retrieval.exports.complete import complete_text

                people = list_people(db, [analysis.video.id])
                part.write_bytes(complete_text(analysis, people).encode())
            case ".mp4":
                from retrieval.exports.footage import require_files
                from retrieval.exports.overlay import write_overlay

                require_files(db, [analysis.video])
                write_overlay(analysis, part, progress)
