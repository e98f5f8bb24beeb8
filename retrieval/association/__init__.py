"""From the evidence to the people in it. Pure: no video, no models and no files."""

from collections.abc import Collection

from index.records.evidence import Evidence
from index.records.mentions import NAMING_CONFIDENCE
from index.records.programme import Programme
from retrieval.association.bonds import doubtful, sync_of
from retrieval.association.cooccurrences import find_cooccurrences
from retrieval.association.cues import gather_cues
from retrieval.association.cues.labels import caption_cue, name_cue
from retrieval.association.figures import draw_figures
from retrieval.association.grouping import bonds, group, group_again, part, weigh
from retrieval.association.lag import LagModel
from retrieval.association.naming import attach_mentions, choose_names
from retrieval.association.nodes import Nodes
from retrieval.association.referents import attach_spoken
from retrieval.association.scores import Scoring
from retrieval.association.subtitles.placing import find_script
from retrieval.association.walks import BodyCue
from retrieval.names.labels import label_mentions
from retrieval.names.mentions import find_mentions


def associate(evidence: Evidence, without: Collection[str] = ()) -> Programme:
    """Decide who is seen and who is heard in each shot. `without` names cues to leave out, for ablation."""
    script = find_script(evidence)
    captions = find_mentions(evidence.text, evidence.shots, evidence.recording.seconds)
    mentions = (*label_mentions(evidence.turns), *script.mentions, *captions, *evidence.judged)

    nodes, lags = Nodes(evidence.tracks, evidence.turns, evidence.walks), LagModel(evidence.tracks)
    cooccurrences = find_cooccurrences(nodes, lags, without)  # each face during each turn, and its lips
    cues = [cue for cue in gather_cues(nodes, cooccurrences, evidence.shots) if cue.name not in without]
    if evidence.walks:
        cues.append(BodyCue(nodes))
    groups = group(cues, nodes)

    # Whose a caption is depends on who speaks, and who is who depends on the captions.
    claims = attach_mentions(mentions, evidence.shots, nodes, cooccurrences, groups)
    named = (name_cue(nodes, claims, groups), caption_cue(nodes, claims, groups))
    if more := [cue for cue in named if cue and cue.name not in without]:
        groups = group_again(cues, more, groups, nodes)
        cues += more

    vouched = {groups[claim.node] for claim in claims if claim.confidence >= NAMING_CONFIDENCE}
    vouched |= {group for group, label in zip(groups, nodes.labels, strict=True) if label}
    sync = sync_of(groups, nodes, cooccurrences)
    groups = part(groups, doubtful(bonds(cues, groups, nodes), sync, vouched), nodes)

    said, spoken = attach_spoken(script, evidence, mentions, nodes, groups)  # "I'm...", "Thank you..."
    verdicts, called = weigh(cues, groups, nodes, cooccurrences), choose_names([*claims, *spoken], groups)
    figures = draw_figures(evidence, script.subtitles, nodes, cooccurrences, verdicts, called)
    return Programme(
        Scoring(evidence).calibrated(figures), (*mentions, *said), script.subtitles, lags.likeliest()
    )
