"""From the evidence to the people in it. Pure: no video, no models and no files."""

from collections.abc import Collection

from index.evidence import Evidence
from index.programme import Programme
from retrieval.association.cues import gather_cues, name_cue
from retrieval.association.figures import draw_figures
from retrieval.association.grouping import group, weigh
from retrieval.association.meetings import find_meetings
from retrieval.association.naming import attach_mentions, choose_names
from retrieval.association.nodes import Nodes


def associate(evidence: Evidence, without: Collection[str] = ()) -> Programme:
    """Decide who is seen and who is heard in each shot. `without` names cues to leave out, for ablation."""
    nodes = Nodes(evidence.tracks, evidence.turns)
    meetings = find_meetings(nodes, without)  # each face during each turn, and what its lips say
    cues = [cue for cue in gather_cues(nodes, meetings, evidence.shots) if cue.name not in without]
    groups = group(cues, nodes)

    # Whose a caption is depends on who speaks, and who is who depends on the captions.
    claims = attach_mentions(evidence, nodes, meetings, groups)
    if (names := name_cue(nodes, claims, groups)) and names.name not in without:
        cues.append(names)
        groups = group(cues, nodes)

    verdicts = weigh(cues, groups, nodes)
    return Programme(draw_figures(evidence, nodes, meetings, verdicts, choose_names(claims, groups)))
