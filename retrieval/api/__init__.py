"""The Python API: what the commands do. Anything that needs numpy is imported only where it is used."""

from index.errors import RetrieveError
from index.query.finding import NobodyFound
from index.query.scope import Scope
from index.query.search import Order, Query
from index.records.analysis import Analysis
from index.records.answers import (
    Broadcast,
    Edit,
    Failure,
    Hit,
    Person,
    Reason,
    Role,
    Suggestions,
    Video,
)
from retrieval.api.correcting import Correcting
from retrieval.api.exporting import Exporting
from retrieval.api.indexing import Indexing
from retrieval.batch.settings import Batch, Hooks, Outcome, Status
from retrieval.options import Options

__all__ = [
    "Analysis", "Batch", "Broadcast", "Edit", "Failure", "Hit", "Hooks", "Library", "NobodyFound", "Options",
    "Order", "Outcome", "Person", "Query", "Reason", "RetrieveError", "Role", "Scope", "Status",
    "Suggestions", "Video",
]  # fmt: skip


class Library(Indexing, Correcting, Exporting):
    """One archive's index, for use from one thread. `who` is always a name or a person's id."""
