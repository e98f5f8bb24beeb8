"""The methods that add up screen time and speaking time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from index.query.question import Query
from index.records.reports import Report
from retrieval.api.searching import Searching
from retrieval.exports.formats import write_report
from retrieval.options import Options

_EVERYTHING, _DEFAULTS = Query(), Options()


class Reporting(Searching):
    def report(
        self,
        by: Sequence[str] | str = "person",
        who: str | None = None,
        query: Query = _EVERYTHING,
        people: Path | str | None = None,
        encoding: str | None = None,
        fleeting: bool = True,
        face: Path | None = None,
        voice: Path | None = None,
        options: Options = _DEFAULTS,
    ) -> Report:
        """The time in the hits that a query finds. `people` is a table whose columns are groups too."""
        from index.query.groups import Entry
        from index.query.reporting import make_report

        entries = []
        if people:
            from retrieval.sidecars.catalogues.people import read_people

            rows = read_people(Path(people).expanduser(), encoding)
            entries = [Entry(row.name, row.id, row.details) for row in rows]
        like = self._like(face, voice, options) if face or voice else None
        with self._reading() as db:
            sought = self._sought(db, who, query.scope) if like is None else like
            groups = by.split(",") if isinstance(by, str) else by
            report = make_report(db, sought, query, groups, entries, fleeting)
        subjects = [f"Person: {each}" for each in (who, face, voice) if each]
        return replace(report, filters=(*subjects, *report.filters))

    def export_report(self, report: Report, path: Path | str, force: bool = False) -> None:
        """Write .xlsx, .png, .html, .json or .csv."""
        write_report(self._db(), report, Path(path).expanduser(), force)
