"""The set-up checks, against a stand-in for the hub. They need neither pyannote.audio nor torch."""

import hashlib
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from index.errors import RetrieveError
from retrieval.analysis.voices import pyannote
from retrieval.analysis.voices.pyannote import CONFIG, REPOSITORY, WEIGHTS, Pyannote, check

GOOD_CONFIG = "pipeline:\n  name: pyannote.audio.pipelines.SpeakerDiarization\n"
REFUSALS = {
    "hf_revoked": (401, "GatedRepo"),
    "hf_unaccepted": (403, "GatedRepo"),
    "hf_narrow": (403, ""),
    "hf_unlucky": (503, ""),
}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.headers)
        file = self.path.split("/", 5)[-1]
        status, code = REFUSALS.get(self.headers["Authorization"].removeprefix("Bearer "), (200, ""))
        if file not in self.server.files:
            status, code = 404, "EntryNotFound"
        body = self.server.files.get(file, b"")
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        server.files = {CONFIG: GOOD_CONFIG.encode()} | {file: file.encode() for file in WEIGHTS}
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_TOKEN_PATH": str(tmp_path / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("HF_TOKEN", "hf_good")
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        monkeypatch.setattr(pyannote, "find_spec", lambda name: True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def refusal(pipeline=None):
    with pytest.raises(RetrieveError) as caught:
        check(pipeline)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("installed", [(), ("pyannote",)])
def test_a_missing_extra_is_named_first(monkeypatch, hub, installed):
    monkeypatch.setattr(pyannote, "find_spec", lambda name: name in installed)
    assert "pip install '.[pyannote]'" in refusal()
    assert not hub.requests


def test_a_missing_token_is_named_without_asking_the_hub(monkeypatch, hub):
    monkeypatch.delenv("HF_TOKEN")
    assert "needs a Hugging Face token" in refusal()
    assert not hub.requests


@pytest.mark.parametrize(
    ("token", "step"),
    [
        ("hf_revoked", "refused the token. Create a read token"),
        ("hf_unaccepted", f"Accept its conditions at https://huggingface.co/{REPOSITORY}"),
        ("hf_narrow", "may not read gated repositories"),
        ("hf_unlucky", "(503). Check the network"),
    ],
)
def test_each_refusal_names_its_step_and_never_the_token(monkeypatch, token, step):
    monkeypatch.setenv("HF_TOKEN", token)
    message = refusal()
    assert step in message
    assert token not in message


def test_a_hub_that_does_not_answer_is_given_up(monkeypatch, hub):
    monkeypatch.setattr(pyannote, "HUB_SECONDS", 0.05)
    hub.shutdown()
    assert "Check the network" in refusal()


def test_a_downloaded_pipeline_needs_no_token_and_no_network(monkeypatch, hub, tmp_path):
    check(None)
    (folder,) = tmp_path.glob("cache/*/snapshots/*")
    assert {file: (folder / file).read_bytes() for file in hub.files} == hub.files
    hub.requests.clear()
    monkeypatch.delenv("HF_TOKEN")
    check(None)
    assert not hub.requests


def test_a_download_that_broke_off_is_finished_later(hub, tmp_path):
    last = hub.files.pop(WEIGHTS[-1])
    assert "could not be downloaded" in refusal()
    hub.files[WEIGHTS[-1]] = last
    check(None)
    assert [file.read_bytes() for file in tmp_path.glob(f"cache/*/snapshots/*/{WEIGHTS[-1]}")] == [last]


def test_the_hub_is_told_nothing_about_what_else_is_installed(hub):
    check(None)
    (agent,) = {request["User-Agent"] for request in hub.requests}
    assert {part.split("/")[0] for part in agent.split("; ")} <= {"unknown", "hf_hub", "python"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_local_folder_needs_no_token_and_no_network(monkeypatch, hub, tmp_path, encoding):
    monkeypatch.delenv("HF_TOKEN")
    (tmp_path / CONFIG).write_text(GOOD_CONFIG, encoding, newline="\r\n")
    check(tmp_path)
    assert not hub.requests


@pytest.mark.parametrize("name", ["", "absent", "file"])
def test_a_path_without_a_config_is_not_a_pipeline_folder(tmp_path, name):
    (tmp_path / "file").touch()
    assert refusal(tmp_path / name).startswith(f"{tmp_path / name}: not a pipeline folder")


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        (b"", "pipeline.name must be"),
        (b"model: {name: PyanNet}", "pipeline.name must be"),
        (b"pipeline: [", "cannot be read"),
        (b"\x80\x00", "cannot be read"),
        (b"pipeline: {name: pyannote.audio.pipelines.VoiceActivityDetection}", "pipeline.name must be"),
        (b"pipeline: {name: pyannote.audio.pipelines.pyannoteai.sdk.SDK}", "diarizes on this machine"),
    ],
)
def test_a_config_that_is_not_for_local_diarization_is_refused(tmp_path, config, problem):
    (tmp_path / CONFIG).write_bytes(config)
    assert problem in refusal(tmp_path)


def test_a_library_that_does_not_load_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyannote.audio", None)
    with pytest.raises(RetrieveError, match="installed but does not load"):
        Pyannote(None)


def test_importing_the_checks_loads_no_torch():
    script = "import sys, retrieval.analysis.voices.pyannote; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
