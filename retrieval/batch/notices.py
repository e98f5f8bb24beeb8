"""What the user should be told along the way: every warning that this program's modules log."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PACKAGES = "retrieval", "index"


class _Relay(logging.Handler):
    def __init__(self, notify: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._notify = notify

    def emit(self, record: logging.LogRecord) -> None:
        self._notify(record.getMessage())


@contextmanager
def relayed(notify: Callable[[str], None], all_threads: bool = False) -> Iterator[None]:
    """Other threads' notices are left alone, since they may be working on other libraries."""
    relay, own = _Relay(notify), threading.get_ident()
    relay.addFilter(lambda _: all_threads or threading.get_ident() == own)
    for package in PACKAGES:
        logging.getLogger(package).addHandler(relay)
    try:
        yield
    finally:
        for package in PACKAGES:
            logging.getLogger(package).removeHandler(relay)


def once_each(notify: Callable[[str], None]) -> Callable[[str], None]:
    said: set[str] = set()

    def say(notice: str) -> None:
        if notice not in said:
            said.add(notice)
            notify(notice)

    return say
