"""What `boot/uvicorn_internals.py` and `boot/picows_internals.py` assume of their libraries.

Each test imports what it checks, so that a name that has gone fails with advice.
"""

import asyncio
import inspect
import socket
import tomllib
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from unittest.mock import Mock

import pytest
import uvicorn

UPGRADE = (
    b"GET /path HTTP/1.1\r\nHost: arcade\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@contextmanager
def relying_on(library):
    try:
        yield
    except Exception as error:
        pytest.fail(
            f"{library} {version(library)} has changed something that it does not document "
            f"({error!r}). Update boot/{library}_internals.py, or keep the earlier version."
        )


def fake_transport():
    transport = Mock(asyncio.Transport)
    transport.get_extra_info = {}.get
    return transport


@pytest.mark.parametrize("library", ["uvicorn", "picows"])
def test_the_library_is_pinned_to_the_minor_version_that_is_tested(library):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    major, minor = map(int, version(library).split(".")[:2])
    assert f"{library}>={major}.{minor},<{major}.{minor + 1}" in project["project"]["dependencies"]


def test_uvicorn_passes_an_upgrade_on_and_shuts_its_connections_down_after_the_hand_over():
    async def serve():
        from fliperama.boot.uvicorn_internals import UvicornServer, websocket_protocol

        def accept(config, connections):
            connections.add(websocket)
            websocket.shutdown = lambda: (steps.append("close"), connections.clear())
            return websocket

        async def hand_over():
            steps.append("hand over")

        steps, websocket = [], Mock()
        ws = websocket_protocol(accept)
        config = uvicorn.Config(print, ws=ws, lifespan="off", log_config=None)
        server = UvicornServer(config, hand_over)
        config.load()
        http = config.http_protocol_class(config, server.server_state, {})
        http.connection_made(fake_transport())
        http.data_received(UPGRADE)
        assert websocket.data_received.call_args.args[0].lower() == UPGRADE.lower()
        assert list(inspect.signature(uvicorn.Server.shutdown).parameters) == ["self", "sockets"]
        asyncio.get_running_loop().call_soon(setattr, server, "should_exit", True)
        await asyncio.wait_for(server.serve(sockets=[]), 20)
        assert steps == ["hand over", "close"]

    with relying_on("uvicorn"):
        asyncio.run(serve())


def test_picows_takes_a_request_that_is_already_read_and_closes_with_a_code_of_ours():
    async def upgrade():
        from picows import WSListener

        from fliperama.boot.picows_internals import UpgradeProtocol, send_close

        class Listener(WSListener):
            def on_ws_connected(self, transport):
                send_close(transport, 4000, "")

        def answer(request, peer):
            asked.append((request.path, peer))
            return Listener()

        asked, protocol = [], UpgradeProtocol(answer, max_frame_bytes=100)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            accepted, _ = listener.accept()
        loop = asyncio.get_running_loop()
        transport, _ = await loop.connect_accepted_socket(lambda: protocol, accepted)
        protocol.data_received(UPGRADE)
        transport.close()
        written = await asyncio.wait_for(reader.read(), 20)
        writer.close()
        assert asked == [(b"/path", "127.0.0.1")]
        assert written.startswith(b"HTTP/1.1 101")
        assert written.endswith(b"\x88\x02" + (4000).to_bytes(2))

    with relying_on("picows"):
        asyncio.run(upgrade())
