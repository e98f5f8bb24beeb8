"""The recogniser's model: where it comes from, and the copy of it that is made ready to run."""

import atexit
import hashlib
import os
import re
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import platformdirs

from index.errors import RetrieveError
from retrieval.models.files import Model, ModelUnavailableError, from_hub, in_hub_cache, models_folder
from retrieval.options import Options

DEFAULT = "base"
FILES = ("model.safetensors", "tokenizer.json", "generation_config.json")
ENCODER = "encoder.onnx"
# Raise this when the conversion changes, so that models are converted again.
CONVERTED_VERSION = 2

_TOKENIZER = "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
# Each of OpenAI's repositories: its commit, and the SHA-256 of each of FILES.
_PINS = {
    "tiny": (
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        _TOKENIZER,
        "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
    ),
    "base": (
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        _TOKENIZER,
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ),
    "base.en": (
        "911407f4214e0e1d82085af863093ec0b66f9cd6",
        "d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5",
        "5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0",
        "c5750f05d94777579e00ce26ef65e5d87c108439f90e3ac519df2587b9d5d41f",
    ),
    "small": (
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        _TOKENIZER,
        "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
    ),
    "medium": (
        "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
        "62f73550fa6db24b0c6f6c5962bd0dae80fa644e93cde9cd9c3792971b47fd28",
        _TOKENIZER,
        "503290bc2da3923915d96a96ab96ddaa76e7ea18fbd4c5c1822a2947c82c86db",
    ),
    "large-v3-turbo": (
        "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
        "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
        "297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd",
        "cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c",
    ),
}


def speech_model(options: Options) -> str:
    """The model's short name, or the absolute path of its folder."""
    given = options.speech_model or DEFAULT
    if (name := given.lower().removeprefix("openai/").removeprefix("whisper-")) in _PINS:
        return name
    if (folder := Path(given).expanduser()).is_dir():
        return str(folder.absolute())
    raise RetrieveError(f"{given}: no such speech model. Give a folder, or one of {', '.join(_PINS)}.")


def language_code(given: str) -> str:
    """Whisper's code for a language tag such as "en-GB". "auto" asks for it to be detected."""
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    if (code := re.split("[-_]", given.strip().lower())[0]) not in ("auto", *_LANGUAGE_CODES):
        codes = ", ".join(sorted(_LANGUAGE_CODES))
        raise RetrieveError(f"{given}: not a language that can be recognised. Give auto, or one of {codes}.")
    return code


def whisper_files(name: str = DEFAULT) -> list[Model]:
    revision, *hashes = _PINS[name]
    return [
        Model(
            f"Whisper {name}",
            "recognises speech",
            f"openai/whisper-{name}",
            file,
            "Apache-2.0",
            sha256,
            revision,
        )
        for file, sha256 in zip(FILES, hashes, strict=True)
    ]


def default_files(models: Path | None, download: bool) -> dict[Model, Path | None]:
    """Where each file of the default model is."""
    folder = find_whisper(Options(models=models))
    if folder and _is_converted(folder):
        return {whisper_files()[0]: folder / "model.bin"}
    return {
        model: folder / model.file if folder else from_hub(model) if download else None
        for model in whisper_files()
    }


def find_whisper(options: Options) -> Path | None:
    """The model's folder: the user's own, else the one in the hub's cache. Never uses the network."""
    if (name := speech_model(options)) not in _PINS:
        return Path(name)
    if folder := models_folder(options.models):
        # The default's files may lie among the other models', as `retrieve models` lists them.
        places = (folder / f"whisper-{name}", *([folder] if name == DEFAULT else []))
        if own := next((place for place in places if _is_whole(place) or _is_converted(place)), None):
            return own
    cached = [in_hub_cache(model) for model in whisper_files(name)]
    return cached[0].parent if cached[0] and all(cached) else None


def prepared_whisper(options: Options) -> Path:
    """A folder that CTranslate2 can load. The model is downloaded and converted if need be."""
    name = speech_model(options)
    source = find_whisper(options) or [from_hub(model) for model in whisper_files(name)][0].parent  # noqa: RUF015
    if _is_converted(source):
        return source
    if not _is_whole(source):
        raise RetrieveError(
            f"{source}: not a Whisper model. The folder needs {', '.join(FILES)} from OpenAI's repository, "
            "or model.bin and tokenizer.json as faster-whisper has them."
        )
    weights = (source / FILES[0]).stat()
    key = f"{source.resolve()} {weights.st_size} {weights.st_mtime_ns} {CONVERTED_VERSION}"
    target = _store() / f"whisper-{hashlib.sha256(os.fsencode(key)).hexdigest()[:32]}"
    if not _is_converted(target):
        for model in whisper_files(name) if name in _PINS else ():
            if in_hub_cache(model) == source / model.file:
                from_hub(model)  # The hub's files are checked before each conversion, and not at each use.
        _convert(source, target)
    return target


def _is_whole(folder: Path) -> bool:
    return all((folder / file).is_file() for file in FILES)


def _is_converted(folder: Path) -> bool:
    return all((folder / file).is_file() for file in ("model.bin", "tokenizer.json"))


@cache
def _store() -> Path:
    """The user's cache, or if that can't be written, a folder that lasts as long as this process."""
    kept = platformdirs.user_cache_path("retrieve", appauthor=False)
    try:
        kept.mkdir(parents=True, exist_ok=True)
        Path(mkdtemp(dir=kept)).rmdir()
    except OSError:
        atexit.register(shutil.rmtree, kept := Path(mkdtemp()), ignore_errors=True)
    return kept


def _convert(source: Path, target: Path) -> None:
    from retrieval.models.whisper_conversion import convert

    part = Path(mkdtemp(dir=target.parent))
    try:
        convert(source, part, ENCODER)
        # Another process may have finished first.
        if not _is_converted(target):
            shutil.rmtree(target, ignore_errors=True)
            part.rename(target)
    except OSError as error:
        if not _is_converted(target):
            raise ModelUnavailableError(
                f"{target}: the speech model can't be written: {error.strerror}."
            ) from error
    # The errors of safetensors have no narrower base.
    except Exception as error:
        raise RetrieveError(f"{source}: not a usable Whisper model. Copy it again.") from error
    finally:
        shutil.rmtree(part, ignore_errors=True)
