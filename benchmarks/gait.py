"""Leave-one-out error of search by gait, through the library, on clips named PERSON_ANYTHING.

    python -m benchmarks.gait LIBRARY CLIP...

The packaged projection was fitted on the corpus's walks, so `training.gait` has the fair figure for those.
"""

import sys
from pathlib import Path

from retrieval.api import Library, Options, RetrieveError


def main(folder: Path, clips: list[Path]) -> None:
    wrong = 0
    with Library(folder) as library:
        library.index(clips, Options(gait=True, transcribe=False, captions=False))
        for clip in clips:
            try:
                others = [hit.video.path for hit in library.query_by_gait(clip) if hit.video.path != clip]
            except RetrieveError as error:
                print(error)
                others = []
            wrong += not others or others[0].name.split("_")[0] != clip.name.split("_")[0]
    print(f"{wrong} of {len(clips)} wrong: {wrong / len(clips):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(clip).resolve() for clip in sys.argv[2:]])
