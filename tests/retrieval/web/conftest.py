import datetime
import shutil
import threading
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from retrieval import Broadcast, Options
from retrieval.media.frame import jpeg
from retrieval.web.app import create_app
from retrieval.web.server import address_of, listen, server_of
from tests.made_up import embedding, part
from tests.retrieval.web.footage import ramp
from tests.shelf import Shelf

# A busy machine is slow. Nothing here is timed.
PATIENCE_MS = 30_000
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def empty(tmp_path):
    with Shelf(tmp_path / "library") as shelf:
        yield shelf


@pytest.fixture
def library(empty):
    """Ann Lee is in both videos, whose files are offline. Of the unnamed, p2 is seen longer than p3."""
    empty.add(
        "news",
        part("ann", "Ann Lee", [0, 1], title="Presenter", says=["Good evening to you all"]),
        part("bob", None, [2, 3, 4], maybe="Bob Stone"),
        part("cat", None, [5]),
        broadcast=Broadcast(datetime.date(2019, 5, 1), "One"),
    )
    empty.add(
        "talk",
        part("ann", None, [0, 1], role="silent"),
        part("zoe", "Zoë Leeming", [1]),
        broadcast=Broadcast(datetime.date(2021, 2, 3), "Two"),
    )
    return empty


@pytest.fixture
def client(empty):
    return TestClient(create_app(empty.folder, Options()), "http://localhost")


@pytest.fixture
def serve():
    """Starts a real server on a free loopback port, and gives its address."""
    with ExitStack() as stack:

        def start(library, token=None):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            server = server_of(create_app(library.folder, Options(), token))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return address_of(*listener.getsockname(), token)

        yield start


# Playwright runs an event loop in this thread, which must not outlast the module.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install Chromium, so that `chromium` is on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def open_page(serve, browser):
    """Fails the test if a script does, if the page's own policy is broken, or if it leaves this machine."""
    faults = []

    def opened(**device):
        page = stack.enter_context(browser.new_context(**device)).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        return page

    with ExitStack() as stack:
        yield opened
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def made_up_photos(monkeypatch):
    """A "photo" is the humans in it, as text."""
    picture = jpeg(ramp(10, 16, 16))

    def describe(path, options, most):
        return [(picture, embedding("sface", human, "photo")) for human in path.read_text().split()]

    monkeypatch.setattr("retrieval.enrolment.examples.describe_faces", describe)
