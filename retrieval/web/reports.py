"""The route that adds up screen time and speaking time."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from retrieval.web.parameters import Closed, Groups, Wanted, Words
from retrieval.web.shapes import Page

# Every month of a century, on eighty channels.
MOST_ROWS = 100_000

router = APIRouter(tags=["reports"])


class Report(Page[dict[str, Any]]):
    total: dict[str, float] = Field(description="The seconds of all rows, also of those beyond the limit.")


@router.get("/report")
def report(
    library: Closed,
    query: Wanted,
    by: Groups = "person",
    who: Words = None,
    limit: Annotated[int, Query(ge=1, le=MOST_ROWS)] = MOST_ROWS,
) -> Report:
    """The rows of `retrieve report --json`."""
    with library:
        made = library.report(by, who, replace(query, limit=limit + 1), fleeting=False)
    return Report(items=made.rows(limit), more=len(made) > limit, total=dict(made.total))
