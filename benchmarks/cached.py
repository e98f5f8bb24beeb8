"""Analyse files for a benchmark, keeping the evidence so that association can be measured again quickly."""

import argparse
import pickle
from pathlib import Path

from index.records.evidence import Evidence
from retrieval.analysis.lips import synchrony
from retrieval.analysis.pipeline import analyse
from retrieval.media.suffixes import MEDIA_SUFFIXES
from retrieval.options import Options


def add_options(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--kit", choices=("neural", "classic"), default="neural")
    parser.add_argument("--pipeline", type=Path, help="diarize with this pyannote.audio pipeline folder")
    parser.add_argument(
        "--synchrony", type=Path, default=synchrony.TOWERS, help="a fold of `python -m training --hold-out`"
    )
    parser.add_argument(
        "--cache", type=Path, help="a folder to keep evidence in; use one for each set of options"
    )
    return parser


def options_of(args: argparse.Namespace, captions: bool = True) -> Options:
    synchrony.TOWERS = args.synchrony
    diarizer = "pyannote" if args.pipeline else "builtin"
    return Options(
        args.kit, diarizer=diarizer, pipeline=args.pipeline, captions=captions, threads=1, transcribe=False
    )


def video_in(folder: Path, stem: str) -> Path:
    """The video of this name, and not a sidecar beside it."""
    return next(path for path in folder.glob(f"{stem}.*") if path.suffix.lower() in MEDIA_SUFFIXES)


def evidence_of(path: Path, options: Options, cache: Path | None) -> Evidence:
    kept = cache / f"{path.stem}.pkl" if cache else None
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    evidence = analyse(path, options)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(evidence))
    return evidence
