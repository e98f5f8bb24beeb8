"""The methods that fill the library."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from retrieval.api.opening import Opening
from retrieval.batch.settings import Batch, Hooks, Outcome
from retrieval.options import Options

_DEFAULTS, _ALL_CORES, _QUIET = Options(), Batch(), Hooks()


class Indexing(Opening):
    def index(
        self,
        paths: Iterable[Path | str],
        options: Options = _DEFAULTS,
        batch: Batch = _ALL_CORES,
        hooks: Hooks = _QUIET,
    ) -> list[Outcome]:
        """Analyse whatever is new or changed in these files and folders. A file that fails raises nothing."""
        from retrieval.batch.indexing import index_paths

        return index_paths(self._db(create=True), map(Path, paths), options, batch, hooks)

    def relink(self, hooks: Hooks = _QUIET) -> None:
        """Work out roles, names and people again from the stored evidence. Edits and erasures stand."""
        from retrieval.batch.notices import once_each, relayed
        from retrieval.batch.relinking import relink

        with relayed(once_each(hooks.notify)):
            relink(self._db(), hooks.progress)
