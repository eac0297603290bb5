import os
import socket
import subprocess

import pytest

from bench.peers import PEERS
from fliperama.games.pong.motion import HEIGHT
from tools.harness.arcade import wait_for

pytestmark = [pytest.mark.node, pytest.mark.slow]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0 or None


@pytest.fixture
def play(node):
    def until(name, *awaited):
        peer = PEERS[name]
        peer.install()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        driver = {"driver": peer.driver.as_uri(), "name": peer.export}
        with subprocess.Popen(peer.command(port), env=os.environ | peer.variables) as server:
            try:
                wait_for(lambda: is_listening(port), f"{name} to listen")
                match = {"address": f"127.0.0.1:{port}", "awaited": awaited}
                return node("bench/peer_match.js", driver | match)
            finally:
                server.kill()

    return until


@pytest.mark.parametrize("name", ["colyseus", "colyseus-events", "channels"])
def test_a_peer_acknowledges_and_relays_inputs_and_judges_the_serve(play, name):
    """Both paddles go to a wall, where no serve arrives."""
    match = play(name, "acknowledged", "relayed", "decided")
    assert match["heard"] == [
        {"acknowledged": 1_000, "relayed": 53_000, "decided": "point"},
        {"acknowledged": 53_000, "relayed": 1_000, "decided": "point"},
    ]
    [aim] = [aim for aim in match["aims"] if aim is not None]
    assert 0 < aim < HEIGHT
    assert min(match["bytes"]) > 0


def test_the_echo_only_acknowledges(play):
    match = play("echo", "acknowledged")
    assert match["heard"] == [{"acknowledged": 1_000}, {"acknowledged": 53_000}]
    assert match["aims"] == [None, None]
    assert min(match["bytes"]) > 0
