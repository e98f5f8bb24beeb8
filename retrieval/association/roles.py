"""Lay one person's tracks and turns over the shots, as speaking, silent and offscreen stretches."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit

from index.records.answers import STILL_PICTURE, Role
from index.records.box import WHOLE_PICTURE
from index.records.evidence import Evidence
from index.records.programme import Appearance, Lips
from index.records.spans import Span, intersect, subtract, total, union
from retrieval.association.bonds import readability
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.grouping import Verdicts
from retrieval.association.lips import is_photograph, speaking_log_odds
from retrieval.association.nodes import Nodes

# A shorter pause does not split a hit, and a shorter quiet start or end of a shot belongs to it.
PAUSE_SECONDS = 2.0
# A word that spills less than this into a shot makes no hit.
SPILL_SECONDS = 0.5
# A face lost for less than this, or found this soon after a cut, was there all along.
DROPOUT_SECONDS = 1.0
# Log-odds that someone seen while their own voice is heard is speaking, rather than under their voice-over.
VISIBLY_SPEAKING = 2.5
# The probability that a speaker whose face is lost for good within a shot has gone, and not just turned away.
LEFT_THE_PICTURE = 0.6


class Stage:
    """Everything about the programme that is needed to give one person their roles."""

    def __init__(
        self, evidence: Evidence, nodes: Nodes, cooccurrences: Sequence[Cooccurrence], verdicts: Verdicts
    ) -> None:
        self._shots, self._nodes, self._verdicts = evidence.shots, nodes, verdicts
        self._lost = evidence.recording.lost
        self._readable = readability(verdicts.groups, nodes, cooccurrences)
        self._still = [is_photograph(track) for track in nodes.tracks]
        cuts = [shot.span.start for shot in evidence.shots]
        self._turns_in: dict[int, list[int]] = defaultdict(list)
        self._shots_of = [
            range(max(0, bisect_right(cuts, turn.span.start) - 1), bisect_left(cuts, turn.span.end))
            for turn in nodes.turns
        ]
        for turn, spanned in enumerate(self._shots_of):
            for shot in spanned:
                self._turns_in[shot].append(turn)
        self._cooccurrences_of: dict[int, list[Cooccurrence]] = defaultdict(list)
        for cooccurrence in cooccurrences:
            self._cooccurrences_of[cooccurrence.track].append(cooccurrence)

    def appearances(
        self, tracks: Sequence[int], turns: Sequence[int], bond: float, undubbed: bool
    ) -> Iterator[Appearance]:
        """`undubbed` says that these lips match this voice somewhere, so a mismatch is a voice-over."""
        tracks_in, own = defaultdict(list), set(turns)
        for track in tracks:
            tracks_in[self._nodes.tracks[track].shot].append(track)
        for shot in sorted({*tracks_in, *(shot for turn in turns for shot in self._shots_of[turn])}):
            spoken = [turn for turn in self._turns_in[shot] if turn in own]
            yield from self._in_shot(shot, tracks_in[shot], spoken, bond, undubbed)

    def _in_shot(
        self, shot: int, tracks: list[int], turns: list[int], bond: float, undubbed: bool
    ) -> Iterator[Appearance]:
        whole, nodes = self._shots[shot].span, self._nodes
        heard = self._heard(shot, turns)
        seen = _to_edges(
            union((nodes.tracks[track].span for track in tracks), DROPOUT_SECONDS), whole, DROPOUT_SECONDS
        )
        cooccurrences = [m for track in tracks for m in self._cooccurrences_of[track] if m.turn in turns]

        seen = subtract(seen, self._lost)

        # The best face decides, so that their photograph beside the speaker does not count against them.
        lips = {
            stretch: max(
                (self._lips(cooccurrences, track, stretch, undubbed) for track in tracks), default=0.0
            )
            for stretch in heard
        }
        visible = [stretch for stretch in heard if VISIBLY_SPEAKING + lips[stretch] > 0]
        # A speaker whose face is lost for a moment has not left the picture.
        lost = [gap for gap in subtract(visible, seen) if gap.seconds >= PAUSE_SECONDS or gap in visible]
        speaking = subtract(visible, [*lost, *self._lost])

        for role, spans in (
            (Role.SPEAKING, speaking),
            (Role.SILENT, subtract(seen, speaking)),
            (Role.OFFSCREEN, subtract(heard, speaking)),
        ):
            for span in spans:
                if span.seconds < min(SPILL_SECONDS, whole.seconds / 2) and span not in heard:
                    continue
                shown = [t for t in tracks if role != Role.OFFSCREEN and nodes.tracks[t].span.overlap(span)]
                said = [t for t in turns if role != Role.SILENT and nodes.turns[t].span.overlap(span)]
                if not shown and not said:
                    continue
                both = next(
                    (
                        log_odds
                        for part, log_odds in lips.items()
                        if intersect([part], seen) and part.overlap(span)
                    ),
                    None,
                )
                in_role = 1.0 if both is None else float(expit(abs(VISIBLY_SPEAKING + both)))
                if role == Role.OFFSCREEN and tracks and not intersect([span], seen):
                    in_role = min(in_role, LEFT_THE_PICTURE)
                face = max(
                    shown,
                    key=lambda t: (self._lips(cooccurrences, t, span, undubbed), self._presence(t, span)),
                    default=None,
                )
                yield self._appearance(shot, span, role, face, said, in_role * (bond if said else 1.0))

    def _presence(self, track: int, span: Span) -> float:
        face = self._nodes.tracks[track]
        return face.span.overlap(span) * face.box_at(span.middle).height

    def _appearance(
        self, shot: int, span: Span, role: Role, face: int | None, turns: list[int], score: float
    ) -> Appearance:
        nodes, verdicts = self._nodes, self._verdicts
        box = None
        cues: list[str] = []
        if face is not None:
            box = nodes.tracks[face].box_at(span.middle).within(WHOLE_PICTURE)
            score *= float(verdicts.certainty[face]) * self._not_mistaken_for_silent(face, span, role)
            cues += [*verdicts.reasons[face], *[STILL_PICTURE] * self._still[face]]
        if turns:
            seconds = [nodes.turns[turn].span.overlap(span) for turn in turns]
            score *= float(
                np.average(verdicts.certainty[[nodes.of_turn(turn) for turn in turns]], weights=seconds)
            )
            cues += verdicts.reasons[nodes.of_turn(turns[int(np.argmax(seconds))])]
        lips = tuple(self._lips_under_others(face, span)) if face is not None and role == Role.SILENT else ()
        return Appearance(shot, span, role, score, box, tuple(dict.fromkeys(cues)), lips)

    def _lips_under_others(self, face: int, span: Span) -> Iterator[Lips]:
        """Kept for the library, which may know that this face and one of those voices are one person."""
        nodes, groups, shot = self._nodes, self._verdicts.groups, self._nodes.tracks[face].shot
        voices = defaultdict(list)
        for turn in self._turns_in[shot]:
            voices[groups[nodes.of_turn(turn)]].append(turn)
        for voice, turns in voices.items():
            if voice == groups[face] or (tie := self._verdicts.ties.get((groups[face], voice))) is None:
                continue
            own = [m for m in self._cooccurrences_of[face] if m.turn in turns]
            for stretch in intersect(self._heard(shot, turns), [span]):
                said = self._lips(own, face, stretch, undubbed=tie <= 0)
                start, end = (round(float(time), 3) for time in (stretch.start, stretch.end))
                speaking = round(float(expit(VISIBLY_SPEAKING + said)), 2)
                yield Lips(start, end, round(tie, 1), speaking if speaking > 1 / 2 else 0.0)

    def _heard(self, shot: int, turns: list[int]) -> list[Span]:
        others = [self._nodes.turns[turn].span for turn in self._turns_in[shot] if turn not in turns]
        return _stretches([self._nodes.turns[turn].span for turn in turns], self._shots[shot].span, others)

    def _lips(self, cooccurrences: Sequence[Cooccurrence], track: int, span: Span, undubbed: bool) -> float:
        own = [m for m in cooccurrences if m.track == track and m.span.overlap(span)]
        if not own or self._still[track]:
            return -2 * VISIBLY_SPEAKING if own else -VISIBLY_SPEAKING
        synchrony, motion = sum(m.synchrony for m in own), sum(m.motion for m in own)
        return speaking_log_odds(
            synchrony if undubbed else max(synchrony, 0.0), motion, self._readable[track]
        )

    def _not_mistaken_for_silent(self, face: int, span: Span, role: Role) -> float:
        """A silent face may after all be making the speech that was given to another."""
        if role != Role.SILENT:
            return 1.0
        doubt = sum(
            m.span.overlap(span)
            * expit(speaking_log_odds(m.synchrony, m.motion))
            * (1 - self._sureness_of_speaker(m.turn))
            for m in self._cooccurrences_of[face]
        )
        return float(max(0.0, 1 - doubt / span.seconds))

    def _sureness_of_speaker(self, turn: int) -> float:
        """Having no face, a voice is only half sure not to be this one's."""
        node, verdicts = self._nodes.of_turn(turn), self._verdicts
        return float(verdicts.certainty[node] * max(0.5, verdicts.bond[verdicts.groups[node]]))


def _stretches(speech: list[Span], shot: Span, others: list[Span]) -> list[Span]:
    """A person's speech within a shot, with its pauses, and the shot's edges where nobody else speaks."""
    kept = [
        span.within(shot)
        for span in speech
        if span.overlap(shot) >= min(SPILL_SECONDS, span.seconds / 2, shot.seconds)
    ]
    return _to_edges(union(kept, PAUSE_SECONDS), shot, PAUSE_SECONDS, others)


def _to_edges(spans: list[Span], shot: Span, reach: float, taken: Sequence[Span] = ()) -> list[Span]:
    if not spans:
        return []
    edges = Span(shot.start, spans[0].start), Span(spans[-1].end, shot.end)
    free = [
        edge for edge in edges if edge.seconds < reach and total(intersect([edge], taken)) < SPILL_SECONDS
    ]
    return union([*spans, *free])
