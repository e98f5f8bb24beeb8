"""The photos and voice clips that a user names people with."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from index.errors import RetrieveError
from index.evidence import Sample
from index.records import Failure
from retrieval.batch.walking import MEDIA_SUFFIXES, find_media
from retrieval.options import Options

PHOTO_SUFFIXES = frozenset(
    (".avif", ".bmp", ".gif", ".heic", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
)


def cast_in(folder: Path) -> dict[str, list[Path]]:
    """The people of a folder that holds a folder for each, as in Ann_Lee/photo.jpg."""
    folders = sorted(path for path in folder.glob("[!.]*") if path.is_dir())
    if not folders:
        raise RetrieveError(f"{folder}: give a name and files, or a folder that holds Name/photo.jpg.")
    return {path.name: [path] for path in folders}


def describe_cast(cast: Mapping[str, Sequence[Path]], options: Options) -> dict[str, list[Sample]]:
    """Raises one error that lists every unusable file, so that they can all be put right at once."""
    from retrieval.examples import describe_photo, describe_voice

    samples: dict[str, list[Sample]] = {name: [] for name in cast}
    problems = [f"{name}: no photo or voice clip was given." for name, paths in cast.items() if not paths]
    for name, paths in cast.items():
        for found in find_media(paths, PHOTO_SUFFIXES | MEDIA_SUFFIXES):
            if isinstance(found, Failure):
                problems.append(found.reason)
                continue
            describe = describe_voice if found.suffix.lower() in MEDIA_SUFFIXES else describe_photo
            try:
                samples[name].append(describe(found, options))
            except RetrieveError as error:
                problems.append(str(error))
    if problems:
        raise RetrieveError("\n".join(dict.fromkeys(problems)))
    return samples
