"""The photos and voice clips that a user names people with."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Failure
from index.records.evidence import Embedding
from retrieval.batch.walking import MEDIA_SUFFIXES, find_media
from retrieval.models.files import ModelUnavailableError
from retrieval.options import Options

PHOTO_SUFFIXES = frozenset(
    (".avif", ".bmp", ".gif", ".heic", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
)
# Two clear embeddings of one person are hardly ever less similar than this; those of two people mostly are.
CLEARLY_DIFFERENT = 0.2


def cast_in(folder: Path) -> dict[str, list[Path]]:
    """The people of a folder that holds a folder for each, as in Ann_Lee/photo.jpg."""
    folders = sorted(path for path in folder.glob("[!.]*") if path.is_dir())
    if not folders:
        raise RetrieveError(f"{folder}: give a name and files, or a folder that holds Name/photo.jpg.")
    return {path.name: [path] for path in folders}


def describe_cast(
    cast: Mapping[str, Sequence[Path]], options: Options
) -> tuple[dict[str, list[Embedding]], list[Failure]]:
    """The embeddings of each person who has any, and the files that could not be used."""
    embeddings, failures = {}, []
    for name, paths in cast.items():
        found = [_describe(each, options) for each in find_media(paths, PHOTO_SUFFIXES | MEDIA_SUFFIXES)]
        failures += [each for each in found if isinstance(each, Failure)]
        usable = dict(each for each in found if not isinstance(each, Failure))
        odd = [path for path in usable if _is_odd(usable[path], usable.values())]
        failures += [
            Failure(path, f"{path}: this is not the person in the other files of {name}.") for path in odd
        ]
        if agreed := [embedding for path, embedding in usable.items() if path not in odd]:
            embeddings[name] = agreed
    return embeddings, failures


def _describe(path: Path | Failure, options: Options) -> tuple[Path, Embedding] | Failure:
    from retrieval.enrolment.examples import describe_photo, describe_voice

    if isinstance(path, Failure):
        return path
    try:
        return path, (describe_voice if path.suffix.lower() in MEDIA_SUFFIXES else describe_photo)(
            path, options
        )
    except ModelUnavailableError:
        raise
    except RetrieveError as error:
        return Failure(path, str(error))


def _is_odd(embedding: Embedding, embeddings: Iterable[Embedding]) -> bool:
    others = [other for other in embeddings if other is not embedding and other.expert == embedding.expert]
    return bool(others) and all(embedding.vector @ other.vector < CLEARLY_DIFFERENT for other in others)
