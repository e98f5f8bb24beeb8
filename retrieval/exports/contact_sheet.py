"""Hits as one HTML page of pictures, which needs no other file and runs no script."""

import base64
import html
from collections.abc import Iterable, Sequence

from index.records.answers import Hit
from index.records.timecode import source_timecode
from retrieval.exports.lines import clock, hit_label, one_line

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }
body { margin: 2rem }
h1 { margin: 0 }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: 1.5rem 1rem }
figure { margin: 0; break-inside: avoid; overflow-wrap: anywhere }
.frame { display: grid; place-items: center; aspect-ratio: 16 / 9; margin-bottom: .4rem; background: #111;
  color: #bbb; container-type: size; border-radius: 4px }
.picture { position: relative; line-height: 0 }
img { width: min(100cqw, 100cqh * var(--aspect)) }
.face { position: absolute; box-sizing: border-box; border: 2px solid var(--role) }
.role { padding: 0 .4em; border-radius: 3px; background: var(--role); color: white;
  print-color-adjust: exact }
.speaking { --role: #00795a } .silent { --role: #0072b2 } .offscreen { --role: #b84f00 }
figcaption > div { opacity: .75; font-variant-numeric: tabular-nums }
</style>
"""
# A title names at most this many people.
MAX_TITLE_NAMES = 3


def sheet_text(hits: Sequence[Hit], pictures: Iterable[bytes | None]) -> str:
    names = list(dict.fromkeys(hit.name or hit.person for hit in hits))
    title = _text(", ".join(names) if len(names) <= MAX_TITLE_NAMES else f"{len(names):,} people")
    videos, seconds = len({hit.video.id for hit in hits}), sum(hit.span.seconds for hit in hits)
    summary = f"Hits: {len(hits):,} · Videos: {videos:,} · Length: {clock(seconds)}"
    figures = "".join(map(_figure, hits, pictures))
    return f"{_HEAD}<title>{title}</title>\n<h1>{title}</h1>\n<p>{summary}</p>\n<main>\n{figures}</main>\n"


def _figure(hit: Hit, jpeg: bytes | None) -> str:
    video, broadcast = hit.video, hit.video.broadcast
    timecode = video.timecode and source_timecode(video, hit.span.start)
    lines = (
        (f"{clock(hit.span.start)} to {clock(hit.span.end)}", timecode, f"score {hit.score:.2f}"),
        (broadcast.date, broadcast.channel, broadcast.programme),
        (hit.says and f"“{hit.says}”",),
    )
    details = "".join(
        f"<div>{_text(' · '.join(map(str, filter(None, line))))}</div>" for line in lines if any(line)
    )
    name = f'<div title="{_text(str(video.path))}">{_text(video.path.name)}</div>'
    shown = _picture(hit, jpeg) if jpeg and video.width else "No picture"
    return (
        f'<figure class="{hit.role}"><div class="frame">{shown}</div><figcaption>'
        f'<b>{_text(hit_label(hit))}</b> <span class="role">{hit.role}</span>'
        f"{name}{details}</figcaption></figure>\n"
    )


def _picture(hit: Hit, jpeg: bytes) -> str:
    sides = zip(("left", "top", "width", "height"), hit.box or (), strict=False)
    place = ";".join(f"{side}:{share:.1%}" for side, share in sides)
    return (
        f'<div class="picture" style="--aspect:{hit.video.width / hit.video.height:.4f}">'
        f'<img alt="Shot {hit.shot}" src="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}">'
        + (f'<div class="face" style="{place}"></div></div>' if place else "</div>")
    )


def _text(text: str) -> str:
    return html.escape(one_line(text))
