"""How well a new encoding is told from another programme: python -m benchmarks.editions ENCODED LIBRARY...

ENCODED is a library of some of the other libraries' videos, encoded anew under the same file stems.
"""

import sys
from itertools import permutations

from index.records.evidence import Evidence
from index.upkeep.editions import shift_between
from retrieval import Library


def evidence_in(folders: list[str]) -> dict[str, Evidence]:
    found = {}
    for folder in folders:
        with Library(folder) as library:
            found |= {video.path.stem: library.analysis(video).evidence for video in library.videos()}
    return found


def main() -> None:
    encoded, originals = evidence_in(sys.argv[1:2]), evidence_in(sys.argv[2:])
    known = sum(shift_between(originals[stem], [], new) is not None for stem, new in encoded.items())
    confused = [shift_between(old, [], new) is not None for old, new in permutations(originals.values(), 2)]
    print(f"{known} of {len(encoded)} new encodings are recognised.")
    print(f"{sum(confused)} of {len(confused):,} pairs of different videos are taken for one.")


if __name__ == "__main__":
    main()
