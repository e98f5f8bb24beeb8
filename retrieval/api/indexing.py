"""The methods that fill the library."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from index.errors import RetrieveError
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

        if options.rig:
            from retrieval.sidecars.rigs import read_rig

            if list(paths):
                raise RetrieveError(f"{options.rig}: a rig lists its own videos. Index other files apart.")
            paths = [read_rig(options.rig).cameras[0].video]
            options = replace(options, rig=options.rig.absolute())
        return index_paths(self._db(create=True), map(Path, paths), options, batch, hooks)

    def relink(self, hooks: Hooks = _QUIET, jobs: int | None = None) -> None:
        """Work out roles, names and people again from the stored evidence. Edits and erasures stand."""
        from retrieval.batch.notices import once_each, relayed
        from retrieval.batch.relinking import relink

        hooks = replace(hooks, notify=once_each(hooks.notify))
        with relayed(hooks.notify):
            relink(self._db(), jobs, hooks)
