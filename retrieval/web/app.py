"""The application: the API's routes and the page's files, behind the guard."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from index.corrections.conflicts import Conflict
from retrieval.api import NobodyFound, Options, RetrieveError
from retrieval.web import (
    downloads,
    edits,
    hits,
    overview,
    people,
    photos,
    pictures,
    playback,
    reports,
    videos,
)
from retrieval.web.guard import Guard, is_for_reading
from retrieval.web.shapes import Problem
from retrieval.web.wording import for_the_page

# The largest request is a photo, and no camera's JPEG comes near this.
MAX_BODY_BYTES = 50 * 2**20


def create_app(folder: Path, options: Options, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="retrieve",
        summary="Find every shot in which a person speaks, appears silently or is only heard.",
        version=version("retrieve"),
        # Both of these pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={"4XX": {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            RetrieveError: _explain,
            HTTPException: _refuse,
            RequestValidationError: _explain_input,
        },
    )
    app.state.folder, app.state.options, app.state.token = folder, options, token
    for routes in (overview, people, photos, hits, videos, pictures, playback, reports, edits, downloads):
        app.include_router(routes.router, prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(RequestBodyLimitMiddleware, MAX_BODY_BYTES)
    app.add_middleware(Guard, token)
    return app


async def _explain(_: Request, error: RetrieveError) -> JSONResponse:
    if isinstance(error, Conflict):
        return _problem(409, str(error))
    if isinstance(error, NobodyFound):
        return _problem(404, for_the_page(str(error)), *error.choices)
    return _problem(400, for_the_page(str(error)))


async def _refuse(request: Request, error: HTTPException) -> Response:
    if is_for_reading(request):
        return PlainTextResponse(error.detail, error.status_code)
    return _problem(error.status_code, error.detail)


async def _explain_input(_: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    return _problem(422, f"{'.'.join(map(str, first['loc'][1:])) or 'body'}: {first['msg']}.")


def _problem(status: int, detail: str, *choices: str) -> JSONResponse:
    return JSONResponse(Problem(detail=detail, choices=list(choices)).model_dump(), status)
