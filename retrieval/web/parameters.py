"""What several routes take from a request."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request
from fastapi import Query as Parameter

from index.query.scope import period
from retrieval.api import Library, NobodyFound, Order, Query, RetrieveError, Role, Scope, Video
from retrieval.web.wording import for_the_page

MOST_PER_PAGE = 500
# Larger numbers are no id, offset or time, and SQLite refuses some of them.
LARGEST = 2**31
LONGEST_TEXT = 500

Words = Annotated[str | None, Parameter(max_length=LONGEST_TEXT)]
Groups = Annotated[str, Parameter(max_length=LONGEST_TEXT, description="As in `retrieve report --by`.")]
Seconds = Annotated[float, Parameter(ge=0, le=LARGEST)]


async def _library(request: Request) -> Library:
    return Library(request.app.state.folder)


# Not yet open, since a connection belongs to one thread: each route uses it in a `with`.
Closed = Annotated[Library, Depends(_library)]


def _video(library: Closed, video: Annotated[int, Path(ge=0, le=LARGEST)]) -> Video:
    with library:
        try:
            return library.video(video)
        except RetrieveError as error:
            raise HTTPException(404, str(error)) from error


async def _scope(
    video: Annotated[Words, Parameter(description="A file's name, folder or pattern.")] = None,
    since: Annotated[Words, Parameter(alias="from", description="YYYY, YYYY-MM or YYYY-MM-DD.")] = None,
    until: Annotated[Words, Parameter(alias="to", description="Inclusive.")] = None,
    channel: Words = None,
    programme: Words = None,
) -> Scope:
    try:
        return Scope(video, *period(since, until), channel, programme)
    except RetrieveError as error:
        raise HTTPException(422, str(error)) from error


OneVideo = Annotated[Video, Depends(_video)]
InScope = Annotated[Scope, Depends(_scope)]


def _query(
    library: Closed,
    scope: InScope,
    role: Annotated[tuple[Role, ...], Parameter()] = (),
    together_with: Annotated[tuple[str, ...], Parameter(alias="with")] = (),
    says: Words = None,
    shows: Words = None,
    min_seconds: Seconds = 0,
    min_score: Annotated[float, Parameter(ge=0, le=1)] = 0,
    sort: Order = Order.SCORE,
) -> Query:
    # Otherwise this would be taken for the failure to find whoever is searched for.
    with library:
        for who in together_with:
            try:
                library.query(who, Query(limit=1))
            except NobodyFound as error:
                raise HTTPException(422, for_the_page(str(error))) from error
    return Query(role, together_with, says, scope, min_seconds, min_score, sort, shows=shows)


Wanted = Annotated[Query, Depends(_query)]


@dataclass(frozen=True)
class Paging:
    limit: Annotated[int, Parameter(ge=1, le=MOST_PER_PAGE)] = 60
    offset: Annotated[int, Parameter(ge=0, le=LARGEST)] = 0

    @property
    def fetched(self) -> int:
        """One more than is shown tells whether there is a next page, without counting a million hits."""
        return self.limit + 1

    def of(self, query: Query) -> Query:
        return replace(query, limit=self.fetched, offset=self.offset)


Paged = Annotated[Paging, Depends()]
