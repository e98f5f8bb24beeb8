"""Listen on an address and serve the application there."""

import re
import secrets
import socket
from importlib import import_module
from threading import Thread

import uvicorn
from fastapi import FastAPI

from index.errors import RetrieveError
from retrieval.web.accounts import OwnAccountOnly, can_tell_accounts
from retrieval.web.guard import is_loopback

# Too many to guess, and safe in an address and in a cookie.
_TOKEN = re.compile(r"[A-Za-z0-9_-]{16,}")
# A paused video holds its connection open, so Ctrl-C waits only this long.
SHUTDOWN_SECONDS = 1


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise RetrieveError(f"Cannot listen on {host}: {error}. Choose another --port or --host.") from error
    # Otherwise each small answer waits 40 ms for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def token_for(bound: str, given: str | None) -> str | None:
    """One is made up wherever other machines, or other accounts, could not be kept out without it."""
    if given is not None and not _TOKEN.fullmatch(given):
        raise RetrieveError("A token needs 16 or more letters, digits, hyphens or underscores.")
    return given or (None if is_loopback(bound) and can_tell_accounts() else secrets.token_urlsafe())


def address_of(bound: str, port: int, token: str | None) -> str:
    host = socket.gethostname() if bound in ("0.0.0.0", "::") else f"[{bound}]" if ":" in bound else bound
    return f"http://{host}:{port}/" + (f"?token={token}" if token else "")


def _import_ahead() -> None:
    """Suggestions need FAISS and stills need PyAV. Each takes longer to import than a view may."""
    for module in ("index.identity.linking", "index.query.reporting", "retrieval.exports.footage"):
        import_module(module)


def server_of(app: FastAPI) -> uvicorn.Server:
    Thread(target=_import_ahead).start()
    # An access log would hold the token and every name that is searched for.
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        http="auto" if app.state.token else OwnAccountOnly,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
