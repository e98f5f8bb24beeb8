"""Subtitles whose voice tags say who speaks."""

import html

from index.records.analysis import Analysis
from retrieval.exports.lines import one_line
from retrieval.exports.owners import speaker_names, speech, subtitle_owners


def webvtt_text(analysis: Analysis) -> str:
    """The video's subtitles, or if it has none, the speaker's name for as long as they speak."""
    names, owners = speaker_names(analysis.hits), subtitle_owners(analysis)
    cues = [
        (line.span, names[owners[number].person] if number in owners else "", line.text)
        for number, line in enumerate(analysis.programme.subtitles)
        if line.text.strip()
    ] or [(span, names[hit.person], f"[{names[hit.person]}]") for span, hit in speech(analysis)]
    blocks = ["WEBVTT\n"]
    for span, voice, text in sorted(cues):
        start, end = max(0, round(span.start * 1000)), round(span.end * 1000)
        if end > start:
            tag = f"<v {_escaped(voice)}>" if voice else ""
            blocks.append(f"{_stamp(start)} --> {_stamp(end)}\n{tag}{_escaped(text)}\n")
    return "\n".join(blocks)


def _escaped(text: str) -> str:
    # An empty line would end the cue.
    return html.escape("\n".join(filter(None, map(one_line, text.splitlines()))), quote=False)


def _stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
