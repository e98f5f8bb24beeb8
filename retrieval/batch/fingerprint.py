"""Tell whether inference has changed, so that `relink` redoes only what could come out differently."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

# All that association is made of, code and weights alike.
PARTS = ("retrieval", "association"), ("retrieval", "names"), ("index", "")


@cache
def fingerprint() -> str:
    digest = hashlib.sha256()
    for package, part in PARTS:
        for path in sorted(Path(str(files(package)), part).rglob("*.*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
