"""The route that searches."""

from fastapi import APIRouter, HTTPException

from retrieval.api import Query
from retrieval.web.parameters import Closed, Paged, Wanted, Words
from retrieval.web.shapes import Hit, Page

router = APIRouter(tags=["hits"])


@router.get("/hits")
def search(library: Closed, query: Wanted, page: Paged, who: Words = None) -> Page[Hit]:
    """The hits of a name or an id, as `retrieve query` finds them."""
    require_subject(who, query)
    with library:
        return Page[Hit].of(map(Hit.of, library.query(who, page.of(query))), page.limit)


def require_subject(who: str | None, query: Query) -> None:
    """To rank everybody's hits would mean reading the whole library."""
    if not (who or query.has_words or query.together_with or query.scope.video):
        raise HTTPException(
            422, "Give a name or an id as `who`, or one of `says`, `shows`, `with` and `video`."
        )
