"""Downloads, by the hub's real client, from a mirror that the test runs."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub.constants
import pytest

from retrieval.models import files
from retrieval.models.files import YUNET, ModelUnavailableError, fetch

MODEL = replace(YUNET, sha256=hashlib.sha256(b"weights").hexdigest())


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    class Mirror(BaseHTTPRequestHandler):
        revisions = {MODEL.revision: b"weights", "main": b"uploaded later"}  # noqa: RUF012
        token = "Bearer secret"

        def do_HEAD(self):
            revision = self.path.partition("/resolve/")[2].partition("/")[0]
            content = self.revisions.get(revision, b"")
            allowed = self.headers["Authorization"] == self.token
            self.send_response((200 if content else 404) if allowed else 401)
            self.send_header("X-Repo-Commit", revision.replace("main", "f" * 40))
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", len(content))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        address, settings = f"http://127.0.0.1:{server.server_port}", huggingface_hub.constants
        template = settings.HUGGINGFACE_CO_URL_TEMPLATE.replace(settings.ENDPOINT, address)
        monkeypatch.setattr(settings, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(settings, "ENDPOINT", address)
        monkeypatch.setattr(settings, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(settings, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(settings, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
        monkeypatch.delenv("RETRIEVE_MODELS", raising=False)
        monkeypatch.setenv("HF_TOKEN", "secret")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Mirror
        server.shutdown()


def test_a_mirror_gets_the_token_and_a_later_upload_changes_nothing(mirror):
    assert fetch(MODEL, None).read_bytes() == b"weights"


def test_a_later_upload_in_the_cache_is_passed_over(mirror):
    huggingface_hub.hf_hub_download(MODEL.repository, MODEL.file)
    assert fetch(MODEL, None).read_bytes() == b"weights"


def test_a_mirror_of_the_main_branch_will_do(mirror):
    mirror.revisions = {"main": b"weights"}
    assert fetch(MODEL, None).read_bytes() == b"weights"


def test_the_hub_itself_is_sent_no_token(mirror, monkeypatch):
    monkeypatch.setattr(files, "HUB", "127.0.0.1")
    mirror.token = None
    assert fetch(MODEL, None).read_bytes() == b"weights"


def test_a_refused_token_is_explained_and_not_shown(mirror, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "expired")
    with pytest.raises(ModelUnavailableError, match=r"from 127\.0\.0\.1.*HF_TOKEN.*--models") as raised:
        fetch(MODEL, None)
    assert "expired" not in str(raised.value)
