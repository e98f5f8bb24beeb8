import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from tests import made_up

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def folder_from(variable, holds):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to a folder of {holds}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def models():
    return folder_from("RETRIEVE_MODELS", "the neural kit's models")


@pytest.fixture(scope="session")
def corpus():
    return folder_from("RETRIEVE_CORPUS", "test footage")


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A shell's background job ignores Ctrl-C, and the commands that the tests start would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def made_up_videos(monkeypatch):
    """Indexing reads the files of `made_up.write_video` in place of real ones."""
    monkeypatch.setattr("retrieval.batch.indexing.examine", made_up.examine)


@pytest.fixture(scope="session", autouse=True)
def without_recogniser():
    """Only the tests of transcription pay for it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RETRIEVE_TRANSCRIBE", "0")
        yield
