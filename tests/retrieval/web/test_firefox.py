"""Playing and photo search in a stock Firefox, which Playwright can't drive."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import JavascriptException, NoSuchElementException
from marionette_driver.marionette import Marionette

from retrieval.web.server import listen
from tests.retrieval.web.conftest import PATIENCE_MS
from tests.retrieval.web.footage import LOOK, shelve

# The page is served by number, so with no look-ups Firefox can't call home.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # A machine with no sound device would otherwise never start the clock.
    "media.cubeb.force_null_context": True,
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (binary := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("install Firefox, so that `firefox-esr` or `firefox` is on PATH")
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    places = {"workspace": str(folder), "gecko_log": str(folder / "gecko.log")}
    driver = Marionette(port=port, bin=binary, headless=True, prefs=PREFERENCES, **places)
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


def until(firefox, condition):
    passing = [NoSuchElementException, JavascriptException]
    return Wait(firefox, PATIENCE_MS / 1000, ignored_exceptions=passing).until(lambda _: condition())


def find(firefox, selector):
    return until(firefox, lambda: firefox.find_element(By.CSS_SELECTOR, selector))


@pytest.mark.parametrize("suffix", [".mp4", ".ts"])
def test_phrase_plays_to_the_end_of_its_hit_with_the_face_marked(firefox, serve, empty, tmp_path, suffix):
    shelve(empty, tmp_path / f"news{suffix}")
    firefox.navigate(f"{serve(empty)}#/search?says=harbour")
    find(firefox, ".hit .box")
    find(firefox, ".hit > a").click()
    find(firefox, ".player.playing")
    assert find(firefox, ".player:not(.playing, .waiting) .marks .box").text == "Ann Lee"
    time, left = firefox.execute_script(f"return ({LOOK})()", sandbox=None)
    assert (time, left) == (pytest.approx(19.8, abs=0.6), pytest.approx(0.7, abs=0.02))


def test_chosen_face_of_a_photo_leads_to_its_person(firefox, serve, library, made_up_photos, tmp_path):
    (photo := tmp_path / "photo.jpg").write_text("ann zoe")
    firefox.navigate(serve(library))
    firefox.execute_script("arguments[0].hidden = false", [chooser := find(firefox, "[type=file]")])
    chooser.send_keys(str(photo))
    find(firefox, ".faces a:last-child").click()
    find(firefox, ".found .card").click()
    assert find(firefox, ".profile h1").text == "Zoë Leeming"
