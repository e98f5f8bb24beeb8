"""Build a pyannote.audio pipeline from open models, since the library's own is gated.

    python -m benchmarks.local_pipeline MODELS FOLDER

MODELS holds segmentation-3.0.ckpt. Voices are described by CAM++, as in the built-in diarizer.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np
import onnx
import yaml

from retrieval.analysis.voices.turns import MIN_PAUSE_SECONDS
from retrieval.models.files import CAMPPLUS, fetch

CHECKPOINT = "segmentation-3.0.ckpt"
# The best of a sweep on the meetings and the staged programmes together. The usual smallest cluster,
# 12 windows, loses the short speakers of a short clip.
CLUSTERING = {"method": "centroid", "threshold": 0.8, "min_cluster_size": 3}


def build(models: Path, folder: Path) -> Path:
    # The library picks the loader of an ONNX model by the words in its path, and tries these first.
    voices = folder.resolve() / "wespeaker.onnx"
    if any(word in str(voices) for word in ("pyannote", "speechbrain", "nvidia")):
        raise SystemExit(f"{voices.parent}: choose a path without pyannote, speechbrain or nvidia in it.")
    for part in ("segmentation", "plda"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    shutil.copyfile(models / CHECKPOINT, folder / "segmentation" / "pytorch_model.bin")
    onnx.save(as_wespeaker(onnx.load(fetch(CAMPPLUS, models))), voices)
    # Agglomerative clustering uses no PLDA, but the pipeline loads one all the same.
    np.savez(folder / "plda" / "xvec_transform.npz", mean1=[0.0], mean2=[0.0], lda=[[1.0]])
    np.savez(folder / "plda" / "plda.npz", mu=[0.0], tr=[[1.0]], psi=[1.0])
    parts = {
        "segmentation": "$model/segmentation",
        "segmentation_batch_size": 32,
        "embedding": str(voices),
        "embedding_exclude_overlap": True,
        "plda": "$model/plda",
        "clustering": "AgglomerativeClustering",
    }
    config = {
        "pipeline": {"name": "pyannote.audio.pipelines.SpeakerDiarization", "params": parts},
        # Breaths are bridged as the built-in diarizer bridges them, so that the two compare fairly.
        "params": {"segmentation": {"min_duration_off": MIN_PAUSE_SECONDS}, "clustering": CLUSTERING},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return folder


def as_wespeaker(model: onnx.ModelProto) -> onnx.ModelProto:
    """Give the input and the output the names that the library expects."""
    graph = model.graph
    names = {graph.input[0].name: "feats", graph.output[0].name: "embs"}
    for end in (graph.input[0], graph.output[0]):
        end.name = names[end.name]
    for node in graph.node:
        for edges in (node.input, node.output):
            edges[:] = [names.get(edge, edge) for edge in edges]
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    build(args.models, args.folder)


if __name__ == "__main__":
    main()
