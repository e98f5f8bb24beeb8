"""The largest recordings that are accepted."""

from pathlib import Path

from index.errors import RetrieveError

# Room for 8K, which is 33 million.
MAX_PIXELS = 40_000_000
# A whole day's log of a channel, with its overrun.
MAX_HOURS = 25


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        limit = f"{MAX_PIXELS // 10**6} million pixels"
        raise RetrieveError(f"{path}: its {width}x{height} picture is over the limit of {limit}. Shrink it.")


def check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise RetrieveError(f"{path}: runs past the limit of {MAX_HOURS} hours. Split it.")
