"""Measure how time and peak memory grow with a programme's length.

    python -m benchmarks.length CLIP [--minutes 24 240] [-- OPTIONS FOR retrieve index]

The clip is repeated to each length without being encoded again, and indexed into an empty library. Memory
is that of the largest process, which is the one that analyses the file.
"""

import argparse
import sys
import tempfile
from math import ceil
from pathlib import Path

import av

from benchmarks.timing import retrieve


def repeat(clip: Path, seconds: float, target: Path) -> float:
    """Write the clip's picture and sound over and over, and return the length reached."""
    with av.open(clip) as source, av.open(target, "w") as output:
        streams = [*source.streams.video[:1], *source.streams.audio[:1]]
        copies = {stream.index: output.add_stream_from_template(stream) for stream in streams}
        # With a little room, since the first packets of sound lie before time 0.
        period = source.duration / av.time_base + 0.08
        rounds = ceil(seconds / period)
        for done in range(rounds):
            with av.open(clip) as again:
                for packet in again.demux([again.streams[index] for index in copies]):
                    if packet.size:
                        shift = round(done * period / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copies[packet.stream_index]
                        output.mux(packet)
    return rounds * period


def main() -> None:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--minutes", type=float, nargs="+", default=[24, 240])
    arguments = parser.parse_args(words[:split])
    for minutes in arguments.minutes:
        with tempfile.TemporaryDirectory() as scratch:
            video = Path(scratch, "long.mp4")
            length = repeat(arguments.clip, 60 * minutes, video) / 60
            wall, cpu, peak = retrieve(scratch, "index", video, *words[split + 1 :])
        print(f"{length:6.1f} min: {wall:.0f} s, {cpu:.0f} s of CPU, peak {peak:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
