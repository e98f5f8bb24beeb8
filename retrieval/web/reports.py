"""The route that adds up screen time and speaking time."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from retrieval.web.parameters import Closed, Groups, Paged, Wanted, Words
from retrieval.web.shapes import Page

router = APIRouter(tags=["reports"])


class Report(Page[dict[str, Any]]):
    total: dict[str, float] = Field(description="The seconds of all rows, on every page.")


@router.get("/report")
def report(library: Closed, query: Wanted, page: Paged, by: Groups = "person", who: Words = None) -> Report:
    """The rows of `retrieve report --json`."""
    with library:
        made = library.report(by, who, page.of(query), fleeting=False)
    return Report(items=made.rows(page.limit), more=len(made) > page.limit, total=dict(made.total))
