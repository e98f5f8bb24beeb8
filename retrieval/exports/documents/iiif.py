"""A IIIF Presentation 3 manifest of a video, with its people and words as time-coded annotations."""

import mimetypes
import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

from iiif_prezi3 import Manifest

from index.errors import RetrieveError
from index.records.analysis import Analysis
from index.records.answers import Video
from index.records.spans import Span
from retrieval.exports.documents.transcript import utterances
from retrieval.exports.editing.cuts import part_label
from retrieval.exports.fields import Fields
from retrieval.exports.lines import one_line


def iiif_text(analysis: Analysis, file_name: str, base_url: str) -> str:
    """The manifest and the video are to be served under their file names, at `base_url`."""
    video, own = analysis.video, _address(base_url, file_name)
    canvas = f"{own}/canvas"
    size = {"width": video.width, "height": video.height} if video.width else {}
    extent = size | {"duration": round(video.seconds, 3)}
    media = {"id": _address(base_url, video.path.name), "type": "Video" if video.width else "Sound", **extent}
    media |= {"format": kind} if (kind := mimetypes.guess_type(video.path.name)[0]) else {}

    def page(name: str, motivation: str, notes: list[tuple[Any, str]]) -> Fields:
        items = [
            {"id": f"{own}/{name}/{n}", "type": "Annotation", "motivation": motivation}
            | {"body": body, "target": canvas + fragment}
            for n, (body, fragment) in enumerate(notes)
        ]
        return {
            "id": f"{own}/{name}",
            "type": "AnnotationPage",
            "label": _label(name.title()),
            "items": items,
        }

    words = [
        (_textual(f"{speaker}: {text}" if speaker else text), _during(span))
        for span, speaker, text in utterances(analysis)
    ]
    pages = [page("people", "tagging", list(_people(analysis))), page("words", "supplementing", words)]
    contents = {
        "items": [page("media", "painting", [(media, "")])],
        "annotations": [p for p in pages if p["items"]],
    }
    manifest = Manifest(
        id=own,
        label=_label(video.broadcast.programme or video.path.stem),
        metadata=[{"label": _label(heading), "value": _label(cell)} for heading, cell in _facts(video)],
        items=[{"id": canvas, "type": "Canvas", **extent, **{k: v for k, v in contents.items() if v}}],
        **({"navDate": f"{video.broadcast.date}T00:00:00Z"} if video.broadcast.date else {}),
    )
    return f"{manifest.json(indent=1)}\n"


def _people(analysis: Analysis) -> Iterator[tuple[Any, str]]:
    width, height = analysis.video.width, analysis.video.height
    for hit in analysis.hits:
        sides = zip(hit.box or (), (width, height, width, height), strict=False)
        place = ",".join(str(int(share * whole)) for share, whole in sides)
        body: Any = _textual(part_label(hit))
        if hit.authority:
            body = [body, {"type": "SpecificResource", "purpose": "identifying", "source": hit.authority}]
        yield body, _during(hit.span) + (f"&xywh={place}" if place else "")


def _facts(video: Video) -> Iterator[tuple[str, str]]:
    yield "File", video.path.name
    for each in (video.broadcast, *video.repeats):
        if when := ", ".join(map(str, filter(None, (each.date, each.channel)))):
            yield "Broadcast", when
    yield from video.broadcast.details.items()


def _address(base_url: str, file_name: str) -> str:
    try:
        parts = urlsplit(base_url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or any(mark in base_url for mark in "?#"):
        raise RetrieveError(
            f"{base_url}: not the address of a folder. Write it as https://example.org/films/."
        )
    return f"{quote(base_url.rstrip('/'), safe='%:/@[]')}/{quote(os.fsencode(file_name))}"


def _during(span: Span) -> str:
    return f"#t={round(span.start, 3)},{round(span.end, 3)}"


def _textual(text: str) -> Fields:
    return {"type": "TextualBody", "value": one_line(text), "format": "text/plain"}


def _label(text: str) -> Fields:
    # A viewer takes a value that begins with < for HTML.
    return {"none": [f" {text}" if (text := one_line(text)).startswith("<") else text]}
