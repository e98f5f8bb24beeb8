"""Every account on a machine can reach loopback, and the library is its owner's alone."""

import asyncio
import os
import socket
import sys
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from pathlib import Path

from starlette.responses import PlainTextResponse
from uvicorn.protocols.http.h11_impl import H11Protocol

# Linux's tables of sockets, and their columns for the owner and for the open file.
TABLES = Path("/proc/net/tcp"), Path("/proc/net/tcp6")
ACCOUNT, INODE = 7, 9
REFUSAL = "This library is another account's. Its owner can share it by serving it with --token."

Address = tuple[str, int]


class OwnAccountOnly(H11Protocol):
    """Root is answered too, since it can read the library's files anyway."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        ends = transport.get_extra_info("peername"), transport.get_extra_info("sockname")
        if not all(ends) or account_at(*(end[:2] for end in ends)) not in (0, os.geteuid()):
            self.app = PlainTextResponse(REFUSAL, 403)


def can_tell_accounts() -> bool:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return account_at(probe.getsockname(), ("0.0.0.0", 0)) is not None


def account_at(near: Address, far: Address) -> int | None:
    """Who holds the near end of a connection. An end that was closed is listed as root's, with no file."""
    wanted = {(_listed(near, mapped), _listed(far, mapped)) for mapped in (False, True)}
    for table in TABLES:
        with suppress(OSError), table.open() as lines:
            for row in map(str.split, lines):
                if (row[1], row[2]) in wanted and row[INODE] != "0":
                    return int(row[ACCOUNT])
    return None


def _listed(address: Address, mapped: bool) -> str:
    """An IPv6 socket may have an IPv4 address, which is then `mapped`."""
    host = ip_address(address[0])
    packed = (IPv6Address(f"::ffff:{host}") if mapped and host.version == 4 else host).packed
    words = (int.from_bytes(packed[at : at + 4], sys.byteorder) for at in range(0, len(packed), 4))
    return f"{''.join(f'{word:08X}' for word in words)}:{address[1]:04X}"
