"""The command that opens the library in a browser."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Annotated

from typer import Option

from retrieval.api import Library, Options
from retrieval.cli.flags import LibraryFlag, ModelsFlag
from retrieval.cli.output import counted, say


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Beyond this machine, a token is required.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    token: Annotated[
        str | None,
        Option(metavar="TEXT", envvar="RETRIEVE_TOKEN", help="Require this token, not a made-up one."),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    models: ModelsFlag = None,
    library: LibraryFlag = None,
) -> None:
    """Browse, play and correct the library on a local web page."""
    import webbrowser

    from retrieval.web.app import create_app
    from retrieval.web.server import address_of, listen, server_of, token_for

    with Library(library) as opened:
        videos = opened.overview().videos
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        bound, port = listener.getsockname()[:2]
        token = token_for(bound, token)
        server = server_of(create_app(opened.folder, Options(models=models), token))
        say(f"Serving {counted(videos, 'video')} from {opened.folder}. Stop with Ctrl-C.")
        print(address := address_of(bound, port, token), flush=True)
        # Elsewhere the address goes in a browser's arguments, where any account could read the token.
        if _is_at_a_desktop() and not no_browser and (not token or sys.platform in ("darwin", "win32")):
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])


def _is_at_a_desktop() -> bool:
    """Without a display, a text browser would take over the terminal."""
    has_display = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(has_display) and sys.stdout.isatty()


COMMANDS: tuple[Callable[..., None], ...] = (serve,)
