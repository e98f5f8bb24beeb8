import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener


def test_command_prints_a_loopback_address_and_stops_quietly_on_ctrl_c(library):
    command = [sys.executable, "-c", "from retrieval.cli import main; main()", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--library", library.folder], text=True, **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:") and "token" not in address
            with build_opener(ProxyHandler({})).open(f"{address}api/library") as answer:
                assert json.load(answer)["channels"] == ["One", "Two"]
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait() == 0
        assert server.stderr.read() == f"Serving 2 videos from {library.folder}. Stop with Ctrl-C.\n"
