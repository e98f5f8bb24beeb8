"""TTML (also DFXP, EBU-TT and IMSC). Subtitle libraries drop its agents, so the XML is walked here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from xml.parsers import expat

from pysubs2.formats.ttml import TTMLFormat

from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.sidecars.subtitles.cues import tidy
from retrieval.sidecars.text import quoted

NAMESPACE = re.compile(r"http://www\.w3\.org/(ns/ttml|2006/\d+/ttaf1)")
# The standard's own default.
FRAME_RATE = "30"
# Real documents nest half a dozen deep.
MAX_DEPTH = 100


class TtmlError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


@dataclass(frozen=True)
class _Element:
    """Names are without their prefixes."""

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


def read_ttml(text: str) -> list[SubtitleCue]:
    root = _parse(text)
    agents = {agent.attributes.get("id"): _agent_name(agent) for agent in root.find("agent")}
    runs = (run for body in root.find("body") for run in _runs(body, root, _Run(0, Span(0.0, inf), "", "")))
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
    return cues


def _parse(text: str) -> _Element:
    parser = expat.ParserCreate()
    path = [_Element("", {}, 0)]

    def enter(name: str, attributes: dict[str, str]) -> None:
        if len(path) > MAX_DEPTH:
            raise TtmlError(parser.CurrentLineNumber, "the elements are nested too deeply.")
        plain = {key.rpartition(":")[2]: value.strip() for key, value in attributes.items()}
        element = _Element(name.rpartition(":")[2], plain, parser.CurrentLineNumber)
        path[-1].children.append(element)
        path.append(element)

    def refuse_entity(*_: object) -> None:
        raise TtmlError(parser.CurrentLineNumber, "declares an entity, which TTML has no use for.")

    parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: path.pop()
    parser.CharacterDataHandler = lambda data: path[-1].children.append(data)
    parser.EntityDeclHandler = refuse_entity
    try:
        # Blank lines above the declaration are not XML, but they must keep their place in the count.
        parser.Parse(re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text), True)
    except expat.ExpatError as error:
        raise TtmlError(error.lineno, f"not well-formed XML: {expat.ErrorString(error.code)}.") from error
    if root := next(path[0].find("tt"), None):
        return root
    raise TtmlError(1, "not TTML: it has no <tt> element.")


def _agent_name(agent: _Element) -> str:
    names = sorted(agent.find("name"), key=lambda name: name.attributes.get("type") != "full")
    parts = {name.attributes.get("type"): name for name in names}
    chosen = [parts["given"], parts["family"]] if parts.keys() == {"given", "family"} else names[:1]
    text = " ".join("".join(part for part in name.children if isinstance(part, str)) for name in chosen)
    return tidy(text) or agent.attributes.get("id", "")


def _runs(element: _Element, root: _Element, outer: _Run) -> Iterator[_Run]:
    """The text within an element, each piece with the time and the agent that it inherits."""
    begin, end, length = (_seconds(element, key, root) for key in ("begin", "end", "dur"))
    start = outer.span.start + (begin or 0.0)
    ends = (outer.span.end, inf if end is None else outer.span.start + end, start + (length or inf))
    paragraph = id(element) if element.name == "p" else outer.paragraph
    here = _Run(paragraph, Span(start, min(ends)), element.attributes.get("agent", outer.agent), "")
    for child in element.children:
        if isinstance(child, str) or child.name == "br":
            text = child.replace("\n", " ") if isinstance(child, str) else "\n"
            yield _Run(paragraph, here.span, here.agent, text)
        elif child.name in ("div", "p", "span"):
            yield from _runs(child, root, here)


def _seconds(element: _Element, key: str, root: _Element) -> float | None:
    if (time := element.attributes.get(key)) is None:
        return None
    try:
        nominal = float(root.attributes.get("frameRate", FRAME_RATE))
        above, below = map(float, root.attributes.get("frameRateMultiplier", "1 1").split())
        if frames := re.fullmatch(r"(\d+:\d\d:\d\d)[:;](\d+)(\.\d+)?", time):
            clock = TTMLFormat.timestamp_to_ms(frames[1]) / 1000 + int(frames[2]) / nominal
            # Only a timecode that drops no frames runs slower than the clock.
            smpte = root.attributes.get("timeBase") == "smpte"
            slow = smpte and root.attributes.get("dropMode", "nonDrop") == "nonDrop"
            return clock * below / above if slow else clock
        if count := re.fullmatch(r"(\d+(?:\.\d+)?)([ft])", time):
            rate = nominal * above / below if count[2] == "f" else float(root.attributes.get("tickRate", 1))
            return float(count[1]) / rate
        return TTMLFormat.timestamp_to_ms(time) / 1000
    except (ValueError, ArithmeticError, NotImplementedError) as error:
        raise TtmlError(element.line, f"cannot read the time {quoted(time)}.") from error
