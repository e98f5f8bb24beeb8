"""An HTML page that needs no other file and runs no script."""

import base64
import html
from collections.abc import Iterable

from retrieval.exports.lines import one_line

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
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(var(--card), 1fr)); gap: 1.5rem 1rem }
figure { margin: 0; break-inside: avoid; overflow-wrap: anywhere }
figcaption > div { opacity: .75; font-variant-numeric: tabular-nums }
.frame { display: grid; place-items: center; margin-bottom: .4rem; background: #111; color: #bbb;
  container-type: size; border-radius: 4px }
"""


def page(title: str, style: str, body: str) -> str:
    return f"{_HEAD}{style}</style>\n<title>{text(title)}</title>\n<h1>{text(title)}</h1>\n{body}"


def text(value: object) -> str:
    return html.escape(one_line(str(value)))


def details(lines: Iterable[Iterable[object]]) -> str:
    """Lines under a picture, without what is unknown."""
    joined = (" · ".join(map(str, filter(None, line))) for line in lines)
    return "".join(f"<div>{text(line)}</div>" for line in joined if line)


def image(data: bytes, kind: str, alternative: str) -> str:
    return f'<img alt="{text(alternative)}" src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'
