"""Chains of FFmpeg's sound filters."""

from collections.abc import Iterable
from fractions import Fraction

import av
from av.filter import Graph


def form_of(sound: av.AudioFrame) -> tuple[str, str, int]:
    """A graph takes sound of one form only."""
    return sound.format.name, sound.layout.name, sound.sample_rate


def has_no_layout(sound: av.AudioFrame) -> bool:
    """Such channels are a master's separate tracks, of which the first pair is most often the programme."""
    return sound.layout.name.endswith("channels")


def sound_graph(sound: av.AudioFrame, filters: Iterable[tuple[str, str]]) -> Graph:
    """A graph for sound of this form. Each filter is a name and its arguments."""
    graph = Graph()
    graph.threads = 1
    rate = sound.sample_rate
    source = graph.add_abuffer(None, rate, sound.format, sound.layout, time_base=Fraction(1, rate))
    graph.link_nodes(source, *(graph.add(*each) for each in filters), graph.add("abuffersink")).configure()
    return graph
