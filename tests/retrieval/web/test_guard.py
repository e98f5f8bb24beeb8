import sys

import pytest
from fastapi.testclient import TestClient

from retrieval import Options, RetrieveError
from retrieval.web.app import MAX_BODY_BYTES, create_app
from retrieval.web.server import listen, token_for

TOKEN = "sixteen-characters"


@pytest.fixture
def locked(library):
    return TestClient(create_app(library.folder, Options(), TOKEN), "http://archive.test:8765")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8765", "127.0.0.1:8765", "[::1]:8765"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/api/people", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["site.test", "localhost.site.test", "localhost@site.test", "[", ""])
@pytest.mark.parametrize("path", ["/", "/api/people"])
def test_any_other_name_for_this_machine_is_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://site.test"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_neither_reads_nor_edits(client, library, headers):
    library.name("p2", "Bob")
    assert client.get("/api/portraits?of=p1", headers=headers).status_code == 403
    assert client.post("/api/undo", headers=headers).status_code == 403
    assert library.person("p2").name == "Bob"


def test_another_site_may_link_to_the_page(client):
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/portraits?of=p1", "/missing"])
def test_every_answer_forbids_foreign_scripts_frames_and_caches(client, library, path):
    headers = client.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("path", ["/", "/?token=wrong", "/?token=é", "/openapi.json", "/api/posters?of=1"])
def test_nothing_is_served_without_the_token(locked, path):
    assert locked.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_token_works_as_a_bearer(locked):
    assert locked.get("/api/people", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_token_moves_from_the_address_to_a_cookie_that_other_sites_cannot_use(locked):
    opened = locked.get(f"/?token={TOKEN}")
    assert TOKEN not in str(opened.url) and "HttpOnly" in opened.history[0].headers["Set-Cookie"]
    assert locked.get("/api/people").status_code == 200
    assert locked.post("/api/undo", headers={"Origin": "http://archive.test:3000"}).status_code == 403


def test_only_loopback_goes_without_a_token():
    assert (token_for("127.0.0.1", None) is token_for("::1", None) is None) == (sys.platform == "linux")
    assert len({token_for("0.0.0.0", None), token_for("::", None), None}) == 3
    assert token_for("127.0.0.1", TOKEN) == TOKEN


@pytest.mark.parametrize("token", ["", "short", "long enough; but not plain"])
def test_weak_token_is_refused(token):
    with pytest.raises(RetrieveError, match="16 or more"):
        token_for("127.0.0.1", token)


def test_port_in_use_gets_a_message():
    with listen("127.0.0.1", 0) as first, pytest.raises(RetrieveError, match="another --port"):
        listen(*first.getsockname())


def test_huge_upload_is_refused(client):
    assert client.post("/api/photo", content=bytes(MAX_BODY_BYTES + 1)).status_code == 413


@pytest.mark.parametrize("path", ["/%2e%2e/app.py", "/..%2fapp.py", "/api/videos/..%2f..%2fapp.py/file"])
def test_no_path_leads_out_of_the_page(client, path):
    assert client.get(path).status_code == 404
