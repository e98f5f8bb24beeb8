"""Time each kind of query and export as a whole command, on a library of the example alone.

    python -m benchmarks.commands

Searching by example is left out unless the neural kit can be had.
"""

import statistics
import tempfile
import timeit
from pathlib import Path

from benchmarks.timing import retrieve
from retrieval import Library, Query, Role
from retrieval.exports.formats import HIT_SUFFIXES, VIDEO_SUFFIXES

EXAMPLE = Path(__file__).parents[1] / "examples/studio.mp4"
RUNS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        video, photo = Path(scratch, EXAMPLE.name), Path(scratch, "face.jpg")
        video.write_bytes(EXAMPLE.read_bytes())
        video.with_suffix(".srt").write_text("1\n00:00:00,200 --> 00:00:05,000\nGood evening, and welcome.\n")
        (outcome,) = library.index([video])
        neural = outcome.video.kit == "neural"
        photo.write_bytes(library.portrait("okafor"))
        clip = Path(scratch, "voice.mp4")
        library.export_hits(library.query("okafor", Query((Role.SPEAKING,), limit=1)), clip)
        examples = {"--face": photo, "--voice": clip}
        commands = {
            "--help": ["query", "--help"],
            "query by name": ["query", "okafor"],
            "query --with": ["query", "okafor", "--with", "lindgren"],
            "query --says": ["query", "--says", "good evening"],
            **({f"query {flag}": ["query", flag, path] for flag, path in examples.items()} if neural else {}),
            "people": ["people"],
            "index, unchanged": ["index", video],
            **{
                f"hits to {end}": ["query", "okafor", "--force", "--export", f"{scratch}/a{end}"]
                for end in HIT_SUFFIXES
            },
            **{
                f"video to {end}": ["export", video, "--force", f"{scratch}/b{end}"] for end in VIDEO_SUFFIXES
            },
        }
        for name, words in commands.items():
            print(f"{name:18} {statistics.median(retrieve(scratch, *words).wall for _ in range(RUNS)):.2f} s")
        calls = {
            "query": lambda: library.query("okafor"),
            "people": library.people,
            **({"query_by_example": lambda: library.query_by_example(photo)} if neural else {}),
            "index, unchanged": lambda: library.index([video]),
        }
        for name, call in calls.items():
            seconds = statistics.median(timeit.repeat(call, number=1, repeat=RUNS))
            print(f"Library.{name:18} {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    main()
