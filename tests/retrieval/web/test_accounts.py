import os
import socket
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from retrieval.web import accounts
from retrieval.web.server import token_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the owners of sockets")


def test_an_end_has_its_owner_only_while_it_is_open():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), client.getpeername()
            assert accounts.account_at(*ends) == os.geteuid()
        assert accounts.account_at(*ends) is None


def test_another_account_is_refused_and_the_owner_is_answered(serve, library, monkeypatch):
    fetch, address = build_opener(ProxyHandler({})).open, f"{serve(library)}api/people"
    with fetch(address) as answer:
        assert answer.status == 200
    monkeypatch.setattr(accounts, "account_at", lambda *_: os.geteuid() + 1)
    with pytest.raises(HTTPError, match="403") as refusal:
        fetch(address)
    with refusal.value as answer:
        assert b"--token" in answer.read()


def test_a_system_that_cannot_tell_accounts_gets_a_token(monkeypatch, tmp_path):
    monkeypatch.setattr(accounts, "TABLES", (tmp_path / "missing",))
    assert token_for("127.0.0.1", None)
