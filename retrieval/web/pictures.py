"""Answer with a picture from the library. It needs no video file."""

from typing import Any

from fastapi import Response

# How a route that does so is described.
JPEG: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"image/jpeg": {}}}, 204: {"description": "There is only sound."}},
}


def picture(jpeg: bytes | None) -> Response:
    return Response(jpeg, media_type="image/jpeg") if jpeg else Response(status_code=204)
