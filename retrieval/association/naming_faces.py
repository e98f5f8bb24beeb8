"""Decide which face in a shot a caption introduces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from index.records.box import Box
from index.records.mentions import Mention
from index.records.spans import Span, intersect, total
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.lips import is_photograph, motion_log_odds
from retrieval.association.nodes import Groups, Nodes

# What remains of a caption's confidence on a face that never speaks, and on one under another's voice
# or on a voice without a face, where it is as likely to be about something else.
UNSPOKEN, DOUBTFUL = 0.85, 0.45
# A face under this share of the largest one's height is background.
FOREGROUND = 0.5
# A caption is placed under a face within this many face widths, if no other is within this many more.
UNDER, CLEAR_OF_OTHERS = 1.0, 0.5
# A still picture's own label is within this many face heights of its chin.
LABEL_REACH = 0.8


class Cast:
    """Who is seen and heard in one file."""

    def __init__(self, nodes: Nodes, cooccurrences: Sequence[Cooccurrence], groups: Groups) -> None:
        self._tracks, self._groups = nodes.tracks, groups
        self._speaks = {m.track for m in cooccurrences if groups[m.track] == groups[nodes.of_turn(m.turn)]}
        # In a file with no speech at all, it says nothing that a face is silent.
        self._unspoken = UNSPOKEN if nodes.turns else 1.0
        self._seen: dict[int, list[Span]] = defaultdict(list)
        self._heard: dict[int, list[Span]] = defaultdict(list)
        for node, (span, is_heard) in enumerate(zip(nodes.spans, nodes.is_heard, strict=True)):
            (self._heard if is_heard else self._seen)[groups[node]].append(span)

    def captioned(
        self, mention: Mention, span: Span, faces: list[int], speaker: int | None
    ) -> list[tuple[int, float]]:
        """The faces that the caption may be for, each with the share of its confidence that remains."""
        assert mention.box
        present = list(self._present(faces, span))
        boxes = {face: self._tracks[face].box_at(span.middle) for face in present}
        talking = [f for f in present if speaker is not None and self._groups[f] == self._groups[speaker]]
        stills = [face for face in present if face not in talking and is_photograph(self._tracks[face])]
        if len(stills) < len(present):
            # Beside someone live, a portrait or a poster can have only the label that is right under it.
            under = _face_above(mention.box, boxes)
            if under in stills and not mention.banner:
                if mention.box.y < boxes[under].bottom + LABEL_REACH * boxes[under].height:
                    return [(under, DOUBTFUL)]
                if not talking:
                    return [(face, DOUBTFUL) for face in present]
            boxes = {face: box for face, box in boxes.items() if face not in stills}
        least = FOREGROUND * max((box.height for box in boxes.values()), default=0.0)
        boxes = {face: box for face, box in boxes.items() if box.height >= least or face in talking}

        placed = None if mention.banner or len(boxes) < 2 else _face_above(mention.box, boxes)
        if placed is not None:
            # With another voice and no speaker in sight, the text may be about the pictures.
            return [
                (
                    placed,
                    1.0
                    if placed in self._speaks
                    else self._unspoken
                    if talking or speaker is None
                    else DOUBTFUL,
                )
            ]
        if talking:
            return [(talking[0], 1.0)]
        if len(boxes) == 1:
            (face,) = boxes
            return [
                (
                    face,
                    self._unspoken if speaker is None or self._may_speak(face, speaker, span) else DOUBTFUL,
                )
            ]
        return [(face, DOUBTFUL) for face in [face for face in boxes if face in self._speaks] or boxes]

    def _present(self, faces: list[int], span: Span) -> Iterator[int]:
        """Faces that are there for a third of the span. One that comes and goes is its longest track."""
        seconds = {face: self._tracks[face].span.overlap(span) for face in faces}
        for face in faces:
            own = [other for other in faces if self._groups[other] == self._groups[face]]
            in_all = total(self._tracks[other].span.within(span) for other in own)
            if (in_all if face == max(own, key=seconds.__getitem__) else seconds[face]) >= span.seconds / 3:
                yield face

    def _may_speak(self, face: int, speaker: int, span: Span) -> bool:
        """Whether a lone face is someone who speaks, and not a picture that another's voice talks over.

        A dubbed speaker's lips move. A masked speaker's voice has no other face, and comes with this one.
        """
        if face in self._speaks or motion_log_odds(self._tracks[face], span) > 0:
            return True
        voice = self._groups[speaker]
        together = total(intersect(self._heard[voice], self._seen[self._groups[face]]))
        return not self._seen[voice] and together > total(self._heard[voice]) / 2


def _face_above(caption: Box, faces: dict[int, Box]) -> int | None:
    """The face that the caption is plainly placed under."""
    above = {face: box for face, box in faces.items() if box.centre[1] < caption.centre[1]}
    # Of faces stacked over one another, a caption belongs to the lowest.
    lowest = {
        face: box
        for face, box in above.items()
        if not any(
            other.y > box.bottom and abs(other.centre[0] - box.centre[0]) < 2 * box.width
            for other in above.values()
        )
    }
    gaps = sorted(
        (max(caption.x - box.centre[0], box.centre[0] - caption.right, 0.0) / box.width, face)
        for face, box in lowest.items()
    )
    if not gaps or gaps[0][0] > UNDER or (len(gaps) > 1 and gaps[1][0] < gaps[0][0] + CLEAR_OF_OTHERS):
        return None
    return gaps[0][1]
