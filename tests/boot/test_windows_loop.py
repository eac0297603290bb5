"""asyncio's real Proactor loop, over a stand-in for the Windows calls beneath it."""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from types import SimpleNamespace

import pytest
import uvicorn

from fliperama.boot import server


class IocpProactor:
    """Each accept lasts until the test ends it."""

    def set_loop(self, loop):
        self.loop, self.accepts = loop, asyncio.Queue()

    def accept(self, listener):
        self.accepts.put_nowait(accepted := self.loop.create_future())
        return accepted

    def recv_into(self, *_):
        return self.loop.create_future()

    def select(self, timeout):
        return []

    def _stop_serving(self, listener):
        pass

    def close(self):
        pass


@pytest.fixture
def our_loop(monkeypatch):
    monkeypatch.setattr(asyncio, "IocpProactor", IocpProactor, raising=False)
    monkeypatch.setattr(asyncio, "ProactorEventLoop", BaseProactorEventLoop, raising=False)
    monkeypatch.setattr(server, "sys", SimpleNamespace(platform="win32"))
    return uvicorn.Config(None, loop=server.loop_name(), log_config=None).get_loop_factory()


async def serves_after_a_failed_accept():
    loop = asyncio.get_running_loop()
    connected, accepts = loop.create_future(), loop._proactor.accepts
    gave_up = loop.create_future()
    loop.set_exception_handler(lambda *_: gave_up.set_result(None))

    class Protocol(asyncio.Protocol):
        def connection_made(self, transport):
            connected.set_result(True)
            transport.abort()

    phone, accepted = socket.socketpair()
    with socket.create_server(("127.0.0.1", 0)) as listener, phone, accepted:
        async with await loop.create_server(Protocol, sock=listener):
            (await accepts.get()).set_exception(OSError(22, "The network name is no longer there"))
            retried = loop.create_task(accepts.get())
            await asyncio.wait([retried, gave_up], return_when=asyncio.FIRST_COMPLETED)
            if listener.fileno() == -1:
                return False
            retried.result().set_result((accepted, ("127.0.0.1", 1)))
            return await connected


def test_the_server_goes_on_listening_where_asyncio_s_own_loop_stops(our_loop):
    served = []
    for new_loop in (lambda: BaseProactorEventLoop(IocpProactor()), our_loop):
        with asyncio.Runner(loop_factory=new_loop) as runner:
            served.append(runner.run(serves_after_a_failed_accept()))
    assert served == [False, True]
