"""From the evidence to the people in it. Pure: no video, no models and no files."""

from collections.abc import Collection

from index.records.evidence import Evidence
from index.records.programme import Programme
from retrieval.association.cooccurrences import find_cooccurrences
from retrieval.association.cues import gather_cues, name_cue
from retrieval.association.figures import draw_figures
from retrieval.association.grouping import group, weigh
from retrieval.association.lag import find_lags
from retrieval.association.naming import attach_mentions, choose_names
from retrieval.association.nodes import Nodes
from retrieval.association.subtitles.placing import place_subtitles
from retrieval.names.labels import label_mentions
from retrieval.names.mentions import find_mentions


def associate(evidence: Evidence, without: Collection[str] = ()) -> Programme:
    """Decide who is seen and who is heard in each shot. `without` names cues to leave out, for ablation."""
    subtitles, in_subtitles = place_subtitles(
        evidence.subtitles, evidence.recording, evidence.turns, evidence.shots
    )
    captions = find_mentions(evidence.text, evidence.shots, evidence.recording.seconds)
    mentions = (*label_mentions(evidence.turns), *in_subtitles, *captions, *evidence.judged)

    nodes, lags = Nodes(evidence.tracks, evidence.turns), find_lags(evidence.tracks)
    cooccurrences = find_cooccurrences(nodes, lags, without)  # each face during each turn, and its lips
    cues = [cue for cue in gather_cues(nodes, cooccurrences, evidence.shots) if cue.name not in without]
    groups = group(cues, nodes)

    # Whose a caption is depends on who speaks, and who is who depends on the captions.
    claims = attach_mentions(mentions, evidence.shots, nodes, cooccurrences, groups)
    if (names := name_cue(nodes, claims, groups)) and names.name not in without:
        cues.append(names)
        groups = group(cues, nodes)

    verdicts, called = weigh(cues, groups, nodes), choose_names(claims, groups)
    figures = draw_figures(evidence.shots, subtitles, nodes, cooccurrences, verdicts, called)
    return Programme(figures, mentions, tuple(subtitles), lags)
