"""Who is who and who speaks in real drama, in a library of its clips and as one long programme.

    python -m benchmarks.drama CORPUS [--kit classic] [--folds 3 --staged FOLDER...] [--errors]

With --folds, each episode is associated with weights that were fitted without it. "Pure" and "together" are
the B-cubed precision and recall of each clip's main voice.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from index.identity.linking import regroup
from index.records.answers import Hit, Role
from index.records.programme import Programme
from index.records.spans import Span
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Library
from retrieval.association import associate
from training.association import fit, programmes
from training.corpus import Corpus, Labelled, joined, starts_of
from training.judging import judged_appearances

SCORE_BANDS = 0.0, 0.5, 0.8, 0.95, 1.01


def hits_of(videos: Sequence[tuple[Labelled, Programme]], regrouped: bool) -> list[list[Hit]]:
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        for truth, programme in videos:
            with library._writing(create=True) as db:
                store(db, File(Path("/", truth.name), "", truth.name), "{}", truth.evidence, programme)
        if regrouped:
            with library._writing() as db:
                regroup(db)
        return [library.hits_in(library.video(truth.name)) for truth, _ in videos]


def figures(clips: Sequence[tuple[Labelled, float, list[Hit]]], errors: bool) -> str:
    """Each clip comes with the time at which it starts, and the hits of the video that it is in."""
    pairs, speaking = [], {True: [], False: []}
    for clip, start, hits in clips:
        whole = Span(start, start + clip.evidence.recording.seconds)
        heard = [hit for hit in hits if hit.role is not Role.SILENT and hit.span.overlap(whole)]
        if not clip.speaker:
            continue
        seconds = Counter()
        for hit in heard:
            seconds[hit.person] += hit.span.overlap(whole)
        pairs.append((clip.speaker, max(seconds, key=seconds.get, default=clip.name)))
        for time in (np.arange(5) + 0.5) * whole.seconds / 5:
            roles = {hit.role for hit in heard if hit.span.start <= start + time < hit.span.end}
            if roles and (in_view := clip.in_view(time)) is not None:
                speaking[in_view].append(Role.SPEAKING in roles)
                if errors and speaking[in_view][-1] != in_view:
                    print(
                        f"  {clip.name} {time:.1f} {clip.speaker}: {'offscreen' if in_view else 'speaking'}"
                    )
    both, speakers, people = Counter(pairs), Counter(s for s, _ in pairs), Counter(p for _, p in pairs)
    if errors:
        print(*(f"  {s}: {dict(Counter(p for t, p in pairs if t == s))}" for s in speakers), sep="\n")
    pure, together = (
        np.mean([both[p] / side[p[at]] for p in pairs]) for at, side in ((1, people), (0, speakers))
    )
    return (
        f"pure {pure:.3f}, together {together:.3f}; "
        f"speaking at {sum(speaking[True])} of {len(speaking[True])} moments in view, "
        f"and at {sum(speaking[False])} of {len(speaking[False])} out of view"
    )


def report(videos: list[tuple[Labelled, Programme]], errors: bool) -> None:
    for regrouped, way in ((False, "one at a time"), (True, "as a batch")):
        found = hits_of(videos, regrouped)
        print(
            f"{way}:",
            figures(
                [(c, 0.0, hits) for (c, _), hits in zip(videos, found, strict=True)], errors and regrouped
            ),
        )
    judged = [each for clip, programme in videos for each in judged_appearances(clip, programme.figures)]
    for low, high in pairwise(SCORE_BANDS):
        if band := [(each.score, right) for each, right in judged if low <= each.score < high]:
            mean, right = np.mean([score for score, _ in band]), sum(right for _, right in band)
            print(f"  scored from {low:.2f} (mean {mean:.2f}): {right} right of {len(band)}")


def report_joined(clips: list[Labelled], errors: bool) -> None:
    whole = joined("whole", clips)
    (hits,) = hits_of([(whole, associate(whole.evidence))], regrouped=True)
    print(
        "joined:",
        figures([(c, start, hits) for c, start in zip(clips, starts_of(clips), strict=False)], errors),
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--kit", choices=("neural", "classic"), default="neural")
    parser.add_argument("--folds", type=int, default=0)
    parser.add_argument("--staged", type=Path, nargs="*", default=[])
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    args = parser.parse_args()
    corpus = Corpus(args.corpus, args.work, args.kit)
    clips = list(corpus.drama())
    if not args.folds:
        report([(clip, associate(clip.evidence)) for clip in clips], args.errors)
        return report_joined(clips, args.errors)
    everything, videos = [*programmes(corpus, args.staged), *corpus.meetings()], []
    # The largest episodes are folds by themselves, and the last fold has the rest.
    largest = [episode for episode, _ in Counter(clip.episode for clip in clips).most_common(args.folds - 1)]
    for held in (*({each} for each in largest), {clip.episode for clip in clips} - set(largest)):
        fit([each for each in everything if each.episode not in held])
        own = [clip for clip in clips if clip.episode in held]
        videos += [(clip, associate(clip.evidence)) for clip in own]
        report_joined(own, errors=False)
    return report(videos, args.errors)


if __name__ == "__main__":
    main()
