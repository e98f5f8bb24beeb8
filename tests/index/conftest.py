import pytest

from tests.shelf import Shelf


@pytest.fixture
def library(tmp_path):
    with Shelf(tmp_path / "library") as shelf:
        yield shelf
