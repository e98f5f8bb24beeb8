"""The stages that observe a file, and which videos would gain from being observed again."""

from collections.abc import Mapping

# Raise a stage's version when it comes to see more, or better. Better inference needs only `relink`.
STAGES = {"shots": 2, "faces": 2, "lips": 2, "text": 2, "voices": 2, "subtitles": 2, "speech": 1, "gait": 1}


def outdated(stages: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(stage for stage, version in STAGES.items() if stages.get(stage, version) < version)
