"""The real library, on a pipeline built from open models."""

import os
import shutil
import wave
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import PackageNotFoundError, distribution

import numpy as np
import pytest
import yaml

from benchmarks.local_pipeline import CHECKPOINT, build
from index.errors import RetrieveError
from index.records.spans import Span
from retrieval.analysis.pipeline import analyse
from retrieval.analysis.voices.pyannote import Pyannote
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from retrieval.options import Options

try:
    # The library ships half a minute of a conversation between two, with its reference turns.
    SAMPLE = distribution("pyannote.audio").locate_file("pyannote/audio/sample/sample.wav")
except PackageNotFoundError:
    pytest.skip("install the pyannote extra", allow_module_level=True)


@pytest.fixture(scope="module")
def folder(models, tmp_path_factory):
    if not (models / CHECKPOINT).is_file():
        pytest.skip(f"RETRIEVE_MODELS holds no {CHECKPOINT}")
    return build(models, tmp_path_factory.mktemp("pipeline"))


@pytest.fixture(scope="module")
def diarizer(folder):
    return Pyannote(folder)


def speech(start, end):
    with wave.open(str(SAMPLE)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), np.int16)
    return sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def detect(diarizer, sound, threads=1):
    with Soundtrack() as soundtrack, ThreadPoolExecutor(threads) as workers:
        soundtrack.write(0.0, sound)
        return diarizer.detect(soundtrack, workers)


def test_an_analysis_tells_two_speakers_apart(folder):
    from pyannote.core import Annotation, Segment
    from pyannote.database.util import load_rttm
    from pyannote.metrics.diarization import DiarizationErrorRate

    # The copy has no speaker file beside it.
    alone = folder / "talk.wav"
    shutil.copyfile(SAMPLE, alone)
    evidence = analyse(alone, Options("classic", diarizer="pyannote", pipeline=folder, threads=1))
    found = Annotation()
    for number, turn in enumerate(evidence.turns):
        found[Segment(turn.span.start, turn.span.end), number] = turn.cluster
    (truth,) = load_rttm(SAMPLE.with_suffix(".rttm")).values()
    assert len(found.labels()) == 2
    assert DiarizationErrorRate()(truth, found, uem=Segment(0, 30)) < 0.1


@pytest.mark.parametrize("seconds", [0.61, 2.5])
def test_turns_end_with_a_sound_that_stops_in_mid_word(diarizer, seconds):
    turns = detect(diarizer, speech(11, 11 + seconds))
    assert max(turn.span.end for turn in turns) == pytest.approx(seconds, abs=0.1)
    assert all(turn.cluster is not None and turn.span == turn.span.within(Span(0, seconds)) for turn in turns)


@pytest.mark.parametrize("samples", [0, 1, 3 * SAMPLE_RATE])
def test_silence_has_no_turns(diarizer, samples):
    assert detect(diarizer, np.zeros(samples, np.int16)) == []


@pytest.mark.parametrize("threads", [2, 1])
def test_torch_gets_the_cores_of_the_file(diarizer, threads):
    import torch

    detect(diarizer, np.zeros(SAMPLE_RATE, np.int16), threads)
    assert torch.get_num_threads() == threads


def test_a_legacy_pipeline_gives_the_same_turns(diarizer, folder, tmp_path):
    legacy = shutil.copytree(folder, tmp_path / "legacy")
    config = yaml.safe_load((legacy / "config.yaml").read_text())
    config["pipeline"]["params"]["legacy"] = True
    (legacy / "config.yaml").write_text(yaml.safe_dump(config))
    old, new = (detect(each, speech(11, 13)) for each in (Pyannote(legacy), diarizer))
    assert [(turn.span, turn.cluster) for turn in old] == [(turn.span, turn.cluster) for turn in new] != []


def test_a_damaged_model_is_reported_in_one_line(folder, tmp_path):
    damaged = shutil.copytree(folder, tmp_path / "damaged")
    os.truncate(damaged / "segmentation" / "pytorch_model.bin", 1000)
    with pytest.raises(RetrieveError, match=r"\A.*damaged: pyannote.audio cannot load this pipeline.*\Z"):
        Pyannote(damaged)


def test_no_use_is_reported_even_if_the_environment_asks(diarizer, folder, monkeypatch):
    from pyannote.audio.telemetry import metrics

    # With no tracer, any attempt to report fails before it can send.
    monkeypatch.setattr(metrics, "tracer", None)
    monkeypatch.setenv("PYANNOTE_METRICS_ENABLED", "1")
    assert detect(Pyannote(folder), speech(11, 13))
    assert not metrics.is_metrics_enabled()
