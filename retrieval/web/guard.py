"""Keep other sites, and other machines without the token, away from the library."""

import hmac
import re
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data: blob:; media-src 'self' blob:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # A forgotten person's face must not live on in a browser's cache.
    "Cache-Control": "no-store",
}
_HOST = re.compile(r"(?:\[(?P<bracketed>[\da-f:.]+)\]|(?P<plain>[\w.-]+))(?::(?P<port>\d+))?", re.ASCII)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass
class Guard:
    """Without a token, only a loopback Host is answered: any other name may be a site that points here."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, send_guarded)

    def _intercept(self, request: Request) -> Response | None:
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        if not host or not (self.token or is_loopback(host["bracketed"] or host["plain"])):
            return _refusal(request, 403, "This server is not shared. It answers only to localhost.")
        opens_page = request.method == "GET" and request.scope["path"] == "/"
        if _from_elsewhere(request, host[0]) and not opens_page:
            return _refusal(request, 403, "Another site may not use this library.")
        if not self.token:
            return None
        # Browsers share cookies between ports.
        cookie = f"retrieve-{host['port'] or 'token'}"
        if opens_page and self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self.token, httponly=True, secure=request.scope["scheme"] == "https")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(cookie, "")):
            return None
        return _refusal(request, 401, "A token is needed. Open the whole address that the server printed.")

    def _is_token(self, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(), (self.token or "").encode())


def _from_elsewhere(request: Request, host: str) -> bool:
    """Browsers name the origin of every edit. For a picture they only say whether it is the same one."""
    origin = request.headers.get("origin", f"http://{host}").lower()
    site = request.headers.get("sec-fetch-site", "none")
    return origin not in (f"http://{host}", f"https://{host}") or site not in ("none", "same-origin")


def is_for_reading(request: Request) -> bool:
    """Whether a browser will show the answer as it is."""
    return request.headers.get("accept", "").startswith("text/html")


def _refusal(request: Request, status: int, detail: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    if is_for_reading(request):
        return PlainTextResponse(detail, status, headers)
    return JSONResponse({"detail": detail}, status, headers)
