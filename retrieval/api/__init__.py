"""The Python API: what the commands do. Anything that needs numpy is imported only where it is used."""

from index.errors import RetrieveError
from index.query.finding import NobodyFound
from index.query.question import Order, Query
from index.query.scope import Scope
from index.records.analysis import Analysis
from index.records.answers import (
    Broadcast,
    Edit,
    Failure,
    Hit,
    Person,
    Quote,
    Reason,
    Role,
    Sighting,
    Suggestions,
    Video,
)
from index.records.remains import Remains
from index.records.reports import Report
from retrieval.api.browsing import Browsing
from retrieval.api.correcting import Correcting
from retrieval.api.exporting import Exporting
from retrieval.api.indexing import Indexing
from retrieval.api.reporting import Reporting
from retrieval.api.sharing import Sharing
from retrieval.batch.settings import Batch, Hooks, Outcome, Status
from retrieval.exports.editing.clips import Cutting
from retrieval.options import Options

__all__ = [
    "Analysis", "Batch", "Broadcast", "Cutting", "Edit", "Failure", "Hit", "Hooks", "Library", "NobodyFound",
    "Options", "Order", "Outcome", "Person", "Query", "Quote", "Reason", "Remains", "Report", "RetrieveError",
    "Role", "Scope", "Sighting", "Status", "Suggestions", "Video",
]  # fmt: skip


class Library(Indexing, Correcting, Exporting, Reporting, Browsing, Sharing):
    """One archive's index, for use from one thread. `who` is always a name or a person's id."""
