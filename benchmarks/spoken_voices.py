"""Computer voices for made-up programmes. They need `pip install piper-tts`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.io import wavfile
from scipy.signal import resample_poly

from index.records.spans import Span
from retrieval.media.soundtrack import SAMPLE_RATE

VOICES = ("en_US/ljspeech/medium", "en_US/john/medium", "en_GB/cori/high")
PAUSE_SECONDS = 0.4


def write_speech(path: Path, lines: Iterable[tuple[int, str]]) -> list[Span]:
    """Say each line in the voice of that number, into a WAV file. Returns where each lies."""
    parts, spans = [], []
    for voice, words in lines:
        speaker = _voice(VOICES[voice])
        pause = np.zeros(round(0.2 * speaker.config.sample_rate))
        sound = np.concatenate(
            [part for chunk in speaker.synthesize(words) for part in (chunk.audio_float_array, pause)]
        )
        sound = resample_poly(sound[: -len(pause)], SAMPLE_RATE, speaker.config.sample_rate)
        start = sum(map(len, parts)) / SAMPLE_RATE
        spans.append(Span(start, start + len(sound) / SAMPLE_RATE))
        parts += [sound, np.zeros(round(PAUSE_SECONDS * SAMPLE_RATE))]
    wavfile.write(path, SAMPLE_RATE, (np.concatenate(parts) * 0.7 * 32767).astype(np.int16))
    return spans


@cache
def _voice(name: str) -> PiperVoice:
    stem = f"en/{name}/{name.replace('/', '-')}.onnx"
    model, settings = (hf_hub_download("rhasspy/piper-voices", file) for file in (stem, f"{stem}.json"))
    voice = PiperVoice.load(model, settings)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(model, options)
    return voice
