import json

import pytest

from tests.shelf import Shelf


@pytest.fixture
def library(tmp_path, made_up_videos):
    with Shelf(tmp_path / "library") as shelf:
        yield shelf


@pytest.fixture
def analysed(tmp_path, monkeypatch):
    """Gives the analyses started since it was last called: file name, process, its parent, threads."""
    log = tmp_path / "log"
    log.touch()
    monkeypatch.setenv("MADE_UP_LOG", str(log))

    def read():
        lines = log.read_text().splitlines()
        log.write_text("")
        return [json.loads(line) for line in lines]

    return read
