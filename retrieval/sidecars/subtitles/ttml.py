"""TTML (also DFXP, EBU-TT and IMSC).

Subtitle libraries, ttconv too, drop its agents and give up at a stray "&", so the markup is walked here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape
from html.parser import HTMLParser
from itertools import groupby
from math import inf

from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.sidecars.subtitles.cues import tidy
from retrieval.sidecars.subtitles.times import TIME, seconds_of
from retrieval.sidecars.text import Skip, quoted

NAMESPACE = re.compile(rb"http://www\.w3\.org/(ns/ttml|2006/\d+/ttaf1)")
# The standard's own default.
FRAME_RATE = 30.0
# Real documents nest half a dozen deep.
MAX_DEPTH = 100
_READINGS = "text", "textContainer", "delimiter"


@dataclass(frozen=True)
class _Element:
    """Names are in lower case, without their prefixes."""

    name: str
    attributes: dict[str, str]
    line: int
    children: list["_Element | str"] = field(default_factory=list)

    def find(self, name: str) -> Iterator["_Element"]:
        for child in self.children:
            if isinstance(child, _Element):
                yield from [child] if child.name == name else child.find(name)


@dataclass(frozen=True)
class _Run:
    """Text within one paragraph, which is known by its position."""

    paragraph: int
    span: Span
    agent: str
    text: str


def read_ttml(text: str, skip: Skip) -> tuple[list[SubtitleCue], float]:
    """The cues, and how long a second of their times lasts."""
    if not (root := next(_Parser().tree(text).find("tt"), None)):
        skip("line 1", "not TTML: it has no <tt> element.")
        return [], 1.0
    walk = _Walk(root, skip)
    agents = {agent.attributes.get("id"): _agent_name(agent) for agent in root.find("agent")}
    runs = (run for body in root.find("body") for run in walk.runs(body, _Run(0, Span(0.0, inf), "", "")))
    cues = []
    for _, grouped in groupby(runs, lambda run: run.paragraph):
        paragraph = list(grouped)
        lines = [
            CueLine(tidy(line), agents.get(agent, agent) or None)
            for agent, own in groupby(paragraph, lambda run: run.agent)
            for line in "".join(run.text for run in own).split("\n")
            if tidy(line)
        ]
        if lines:
            spans = [run.span for run in paragraph if run.text.strip()]
            cues.append(SubtitleCue(Span(min(spans).start, max(span.end for span in spans)), tuple(lines)))
    return cues, walk.pace


class _Parser(HTMLParser):
    """It forgives what editing by hand does to XML, and expands no entities but HTML's."""

    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def tree(self, text: str) -> _Element:
        self._path = [_Element("", {}, 0)]
        cdata = re.compile(r"<!\[(?:CDATA\[([^\]]*)\]\]>)?")
        self.feed(cdata.sub(lambda section: escape(section[1] or ""), text))
        return self._path[0]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        name = tag.rpartition(":")[2]
        if name == "p":
            self.handle_endtag(name)
        plain = {key.rpartition(":")[2]: (value or "").strip() for key, value in attrs}
        self._path[-1].children.append(element := _Element(name, plain, self.getpos()[0]))
        if name != "br" and len(self._path) < MAX_DEPTH:
            self._path.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in reversed(range(1, len(self._path))):
            if self._path[depth].name == tag.rpartition(":")[2]:
                del self._path[depth:]
                return

    def handle_data(self, data: str) -> None:
        self._path[-1].children.append(data)


def _agent_name(agent: _Element) -> str:
    names = sorted(agent.find("name"), key=lambda name: name.attributes.get("type") != "full")
    parts = {name.attributes.get("type"): name for name in names}
    chosen = [parts["given"], parts["family"]] if parts.keys() == {"given", "family"} else names[:1]
    text = " ".join("".join(part for part in name.children if isinstance(part, str)) for name in chosen)
    return tidy(text) or agent.attributes.get("id", "")


class _Walk:
    def __init__(self, root: _Element, skip: Skip) -> None:
        self._skip, given = skip, root.attributes
        self._frames, above, below = _numbers(given.get("framerate"), FRAME_RATE) + _numbers(
            given.get("frameratemultiplier"), 1.0, 1.0
        )
        # Only a timecode that drops no frames runs slower than the clock.
        slow = (given.get("timebase"), given.get("dropmode", "nonDrop")) == ("smpte", "nonDrop")
        self.pace = below / above if slow else 1.0
        frame = below / above / self._frames / self.pace
        per_frame = _numbers(given.get("subframerate"), 1.0)[0]
        ticks = _numbers(given.get("tickrate"), per_frame / frame if "framerate" in given else 1.0)[0]
        self._units = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001, "f": frame, "t": 1 / ticks}
        # Timecodes that may jump are labels, and do not count from the element around them.
        self._labels = (given.get("timebase"), given.get("markermode")) == ("smpte", "discontinuous")
        styles = (style.attributes for style in root.find("style"))
        self._ruby_styles = {style.get("id") for style in styles if style.get("ruby") in _READINGS}

    def runs(self, element: _Element, outer: _Run) -> Iterator[_Run]:
        """The text within an element, each piece with the time and the agent that it inherits."""
        given = element.attributes
        if given.get("ruby") in _READINGS or self._ruby_styles.intersection(given.get("style", "").split()):
            return
        try:
            span = self._span(given, outer.span)
        except ValueError as error:
            self._skip(f"line {element.line}", str(error))
            return
        paragraph = id(element) if element.name == "p" else outer.paragraph
        here = _Run(paragraph, span, given.get("agent", outer.agent), "")
        for child in element.children:
            if isinstance(child, str) or child.name == "br":
                yield replace(here, text=child.replace("\n", " ") if isinstance(child, str) else "\n")
            elif child.name in ("div", "p", "span"):
                yield from (runs := list(self.runs(child, here)))
                if given.get("timecontainer") == "seq":
                    # The next child's times count from this one's end, though it may show nothing.
                    ends = [run.span.end for run in runs if run.span.end < span.end or run.text.strip()]
                    here = replace(here, span=Span(max(ends, default=here.span.start), span.end))
        yield replace(here, span=span)

    def _span(self, given: dict[str, str], outer: Span) -> Span:
        begin, end, length = (self._seconds(given.get(key)) for key in ("begin", "end", "dur"))
        if begin is not None and end is not None and end < begin:
            raise ValueError("the end comes before the start.")
        base = 0.0 if self._labels else outer.start
        start = outer.start if begin is None else base + begin
        ends = outer.end, inf if end is None else base + end, inf if length is None else start + length
        return Span(start, max(start, min(ends)))

    def _seconds(self, time: str | None) -> float | None:
        if time is None:
            return None
        if frames := re.fullmatch(r"(\d{1,4}:\d\d:\d\d)[:;](\d{1,3})(\.\d+)?", time):
            return seconds_of(frames[1]) + int(frames[2]) / self._frames
        if count := re.fullmatch(r"(\d{1,20}(?:\.\d+)?)(h|ms?|s|f|t)", time):
            return float(count[1]) * self._units[count[2]]
        if re.fullmatch(TIME, time):
            return seconds_of(time)
        raise ValueError(f"cannot read the time {quoted(time)}.")


def _numbers(text: str | None, *defaults: float) -> tuple[float, ...]:
    found = tuple(map(float, re.findall(r"\d{1,12}(?:\.\d{1,12})?", text or "")))
    return found if len(found) == len(defaults) and all(found) else defaults
