"""Keep the recogniser's memory from piling up on what the pictures left behind."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# glibc's `mallopt` setting for the size from which a block goes back to the system as soon as it is freed.
M_MMAP_THRESHOLD = -3
# And for the free memory that it keeps. It stops adjusting that by itself once the other has been set.
M_TRIM_THRESHOLD = -1
# The decoder's largest blocks are over the first of these. glibc itself settles on the second.
DECODING_BYTES, USUAL_BYTES = 4 << 20, 32 << 20


@contextmanager
def memory_returned() -> Iterator[None]:
    """glibc keeps what each thread has freed, which here would add a third to the peak."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.malloc_trim(0)
    libc.mallopt(M_TRIM_THRESHOLD, 2 * USUAL_BYTES)
    libc.mallopt(M_MMAP_THRESHOLD, DECODING_BYTES)
    try:
        yield
    finally:
        libc.mallopt(M_MMAP_THRESHOLD, USUAL_BYTES)
