"""Which channels hold the programme's speech, and nothing that would talk over it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from retrieval.media.sound.listening import Channel, listen

# The legs of a mix are at least this alike. Two languages or two unrelated sounds are under the second.
PAIRED, UNRELATED = 0.5, 0.1
# Two legs are about equally loud. A channel that is far fainter than the speech does no harm.
BALANCE_DB, FAINT_DB = 6.0, 12.0
# A channel is in use while it is within this much of its loudest.
IN_USE_DB = 15.0
# Another's microphone is this much fainter while someone speaks, in this share of that time.
APART_DB, APART_SHARE = 8.0, 0.7
# Left, right and centre, in the usual proportion.
FRONT = 0.29, 0.29, 0.42

Gains = dict[Channel, float]


@dataclass(frozen=True)
class Source:
    """A track, and the gain for each of its channels. With none it is mixed down in the usual way."""

    track: AudioStream
    gains: tuple[float, ...] = ()

    def blend(self, sound: av.AudioFrame) -> str | None:
        """The sum, as FFmpeg's pan filter takes it. A broadcast's layout may change, and then it is void."""
        if len(self.gains) != sound.layout.nb_channels:
            return None
        return "".join(f"{gain:+}*c{n}" for n, gain in enumerate(self.gains) if gain).lstrip("+")


def choose_sound(groups: list[list[AudioStream]], reopen: Callable[[], InputContainer]) -> list[Source]:
    """From the first group of tracks that carries more than tone or silence."""
    if not groups:
        return []
    first = groups[0][0]
    tracks = [track for group in groups for track in group if track.channels]
    if sum(track.channels for track in tracks) < 2:
        return [Source(first)]
    channels: list[Channel] = []
    for channels in listen(reopen(), tracks):
        if first.channels == 2 and channels[0].may_be_speech and _are_legs(*channels[:2]):
            return [Source(first)]
    for group in groups:
        own = [channel for channel in channels if channel.track in group]
        if lively := [channel for channel in own if channel.is_lively and not channel.is_bass_or_silent]:
            main = next((channel for channel in lively if channel.may_be_speech), lively[0])
            track = [channel for channel in own if channel.track is main.track]
            return [Source(main.track)] if _needs_no_choice(main, track) else _sources(own, _gains(main, own))
    return [Source(first)]


def _needs_no_choice(main: Channel, track: list[Channel]) -> bool:
    """Whether the track is stereo or surround, and no channel of it would talk or drone over the speech."""
    if any(not other.is_lively and not _is_faint(other, main) for other in track):
        return False
    if len(track) != 2:
        return _is_surround(track)
    leg = track[1 - main.number]
    return not leg.is_lively or abs(main.correlation(leg)) > UNRELATED or _take_turns(main, leg)


def _gains(main: Channel, channels: list[Channel]) -> Gains:
    track = [channel for channel in channels if channel.track is main.track]
    if _is_surround(track):
        return {channel: gain for channel, gain in zip(track, FRONT, strict=False) if channel.is_lively}
    # Separate tracks belong together only if each is one channel.
    others = [c for c in channels if c.track is main.track or c.track.channels == len(track) == 1]
    leg = others[min(others.index(main) ^ 1, len(others) - 1)]
    if leg is not main and _are_legs(main, leg):
        # A finished mix. What speaks in its pauses describes it.
        if leg not in track:
            return {main: 1.0}
        # A broadcast may use its centre channel only now and then.
        centre = {channel: 0.5 for channel in track[2:3] if channel.is_silent and _has_centre(track)}
        return {main: 0.5, leg: np.sign(main.correlation(leg)) / 2} | centre
    speaking = [main]
    for other in others:
        if other.is_lively and other is not main and all(_take_turns(one, other) for one in speaking):
            speaking.append(other)
    # A microphone that was quiet in every probe may yet be spoken into.
    quiet = (other for other in others if _is_faint(other, main) and not other.is_lively)
    return dict.fromkeys([*speaking, *quiet], 1.0)


def _is_faint(channel: Channel, main: Channel) -> bool:
    return channel.is_silent or channel.loudest < main.loudest - FAINT_DB


def _are_legs(one: Channel, other: Channel) -> bool:
    return abs(one.loudest - other.loudest) < BALANCE_DB and abs(one.correlation(other)) > PAIRED


def _is_surround(track: list[Channel]) -> bool:
    """Six or eight channels are labelled as surround by default, so they must bear that out."""
    effects = (channel for channel in track if channel.name == "LFE")
    return _has_centre(track) and track[2].is_lively and all(each.is_bass_or_silent for each in effects)


def _has_centre(track: list[Channel]) -> bool:
    return [channel.name for channel in track[:3]] == ["FL", "FR", "FC"]


def _take_turns(one: Channel, other: Channel) -> bool:
    """As microphones do. Another language, or a mix with description, is loud at the same time."""
    ours, theirs = one.phrases - one.loudest, other.phrases - other.loudest
    lead = (ours - theirs)[np.maximum(ours, theirs) > -IN_USE_DB]
    return bool((lead < -APART_DB).any() and (np.abs(lead) > APART_DB).mean() > APART_SHARE)


def _sources(channels: list[Channel], gains: Gains) -> list[Source]:
    sources = []
    for track, own in groupby(channels, lambda channel: channel.track):
        if any(found := tuple(float(gains.get(channel, 0)) for channel in own)):
            sources.append(Source(track, found if found[1:] else ()))
    return sources
