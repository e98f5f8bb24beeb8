"""The photos and voice clips that a user names people with."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from index.errors import RetrieveError
from index.records.answers import Failure
from index.records.evidence import Embedding
from retrieval.batch.walking import find_media
from retrieval.media.suffixes import MEDIA_SUFFIXES
from retrieval.models.files import ModelUnavailableError
from retrieval.options import Options

PHOTO_SUFFIXES = frozenset(
    (".avif", ".bmp", ".gif", ".heic", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
)
# Files of one person are hardly ever less similar than this on average, and those of two hardly ever more.
CLEARLY_DIFFERENT = 0.3
# Files of someone else are left out only if the rest are this many times as many. Else nobody is enrolled.
MAJORITY = 2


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
        agreed: list[Embedding] = []
        for expert in sorted({embedding.expert for embedding in usable.values()}):
            groups = _people_in({path: each for path, each in usable.items() if each.expert == expert})
            main, strays = groups[0], [path for group in groups[1:] for path in group]
            if len(main) < MAJORITY * len(strays):
                agreed = []
                failures += [_mixed(name, groups)]
                break
            agreed += [usable[path] for path in main]
            failures += [
                Failure(path, f"{path}: this is not the person in the other files of {name}.")
                for path in strays
            ]
        if agreed:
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


def _people_in(embeddings: Mapping[Path, Embedding]) -> list[list[Path]]:
    """The files in groups that each show one person, largest first."""
    if len(paths := list(embeddings)) == 1:
        return [paths]
    tree = linkage(np.stack([each.vector for each in embeddings.values()]), "average", "cosine")
    labels = fcluster(tree, 1 - CLEARLY_DIFFERENT, "distance")
    groups = (
        [path for path, own in zip(paths, labels, strict=True) if own == label] for label in set(labels)
    )
    return sorted(groups, key=lambda group: (-len(group), group))


def _mixed(name: str, groups: Sequence[Sequence[Path]]) -> Failure:
    sides = "; ".join(", ".join(path.name for path in group) for group in groups)
    return Failure(
        groups[1][0],
        f"{groups[1][0].parent}: {name} was not enrolled, since the files show {len(groups)} people: "
        f"{sides}. Keep those of one.",
    )
