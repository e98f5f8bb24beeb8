import hashlib
from dataclasses import replace

import huggingface_hub.constants
import pytest

from index.errors import RetrieveError
from retrieval.analysis import kits
from retrieval.analysis.kits import choose_kit
from retrieval.models.files import MODELS, SEGMENTATION, YUNET, fetch, find
from retrieval.options import Options


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub that serves `hub.content` for every file, or is out of reach while that is None."""

    class Hub:
        content = None

    def ask(*_, **__):
        if Hub.content is None:
            raise OSError("no route")

    def download(*_, **__):
        (tmp_path / "downloaded").write_bytes(Hub.content)
        return tmp_path / "downloaded"

    monkeypatch.delenv("RETRIEVE_MODELS", raising=False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", ask)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return Hub


def test_auto_falls_back_on_the_classic_kit_with_one_line(hub):
    said = []
    assert choose_kit(Options(), False, said.append).kit == "classic"
    assert len(said) == 1
    assert "classic kit" in said[0]


@pytest.mark.parametrize(("kit", "neural_only"), [("neural", False), ("auto", True)])
def test_no_fallback_when_the_user_or_the_library_needs_the_neural_kit(hub, kit, neural_only):
    with pytest.raises(RetrieveError, match="retrieve models --download"):
        choose_kit(Options(kit), neural_only, pytest.fail)


def test_auto_is_neural_once_the_models_download(hub, monkeypatch):
    hub.content = b"weights"
    monkeypatch.setattr(
        kits, "MODELS", [replace(m, sha256=hashlib.sha256(b"weights").hexdigest()) for m in MODELS]
    )
    assert choose_kit(Options(), False, pytest.fail).kit == "neural"


def test_a_wrong_checksum_is_an_error_and_no_reason_to_change_kit(hub):
    hub.content = b"tampered"
    with pytest.raises(RetrieveError, match="not the expected YuNet"):
        choose_kit(Options(), False, pytest.fail)


def test_a_file_is_found_where_the_hub_caches_it(hub, tmp_path):
    assert find(SEGMENTATION, None) is None
    folder = tmp_path / "hub/models--onnx-community--pyannote-segmentation-3.0"
    for name in ("refs/main", f"snapshots/abc/{SEGMENTATION.file}"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text("abc")
    cached = huggingface_hub.try_to_load_from_cache(SEGMENTATION.repository, SEGMENTATION.file, folder.parent)
    assert str(find(SEGMENTATION, None)) == cached


def test_the_users_folder_comes_first_and_is_not_checked(hub, tmp_path):
    (tmp_path / YUNET.file).write_bytes(b"my own export")
    assert fetch(YUNET, tmp_path) == tmp_path / YUNET.file


def test_the_environment_names_the_folder_unless_one_is_given(hub, tmp_path, monkeypatch):
    for folder in ("usual", "given"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / YUNET.file).write_bytes(b"weights")
    monkeypatch.setenv("RETRIEVE_MODELS", str(tmp_path / "usual"))
    assert fetch(YUNET, None).parent.name == "usual"
    assert fetch(YUNET, tmp_path / "given").parent.name == "given"


def test_a_mistyped_folder_is_named(hub, tmp_path):
    with pytest.raises(RetrieveError, match="modles: no such folder"):
        choose_kit(Options(models=tmp_path / "modles"), False, pytest.fail)
