"""The picows adapter under a real uvicorn, with a service that repeats what it is told."""

import asyncio
import os
import socket
from contextlib import asynccontextmanager

import pytest
import uvicorn
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from fliperama.boot import picows_internals, websocket_router
from fliperama.boot.uvicorn_internals import websocket_protocol
from fliperama.boot.websocket_connection import MESSAGE_BURST
from fliperama.contracts.sockets import CloseCode


class EchoService:
    def __init__(self):
        self.may_enter, self.has_left = asyncio.Event(), asyncio.Event()
        self.may_enter.set()

    async def connect(self, socket, handshake):
        self.socket = socket
        await self.may_enter.wait()
        return self

    def received(self, text):
        if text == "fail":
            raise ValueError(text)
        self.socket.send(text)

    def closed(self):
        self.has_left.set()


@asynccontextmanager
async def serving():
    echo, listener = EchoService(), socket.create_server(("127.0.0.1", 0))
    ws = websocket_protocol(websocket_router.WebSocketRouter({"echo": echo.connect}).accept)
    server = uvicorn.Server(uvicorn.Config(print, ws=ws, lifespan="off", log_config=None))
    running = asyncio.create_task(server.serve([listener]))
    url = f"ws://127.0.0.1:{listener.getsockname()[1]}/echo"
    try:
        async with asyncio.timeout(20):
            yield echo, lambda **options: connect(url, proxy=None, **options)
    finally:
        server.should_exit = True
        await running


def run(test):
    async def within_a_server():
        async with serving() as (echo, open_client):
            await test(echo, open_client)

    asyncio.run(within_a_server())


async def close_code(client):
    with pytest.raises(ConnectionClosed) as closed:
        await client.recv()
    return closed.value.rcvd.code


def test_a_client_that_stops_reading_is_dropped_and_never_waited_for():
    async def test(echo, open_client):
        client = await open_client(close_timeout=0)
        client.transport.pause_reading()
        while not echo.has_left.is_set():
            echo.socket.send("x" * 50_000)
            await asyncio.sleep(0)
        await client.close()

    run(test)


def test_a_client_that_floods_is_no_longer_read():
    async def test(echo, open_client):
        client = await open_client(close_timeout=0, max_queue=None)
        for _ in range(2 * MESSAGE_BURST):
            await client.ping(os.urandom(4))
        await echo.has_left.wait()
        assert not echo.socket._transport.underlying_transport.is_reading()
        assert await close_code(client) == CloseCode.FLOODING

    run(test)


def test_no_part_of_an_oversized_message_reaches_the_service():
    async def test(echo, open_client):
        echo.received = (heard := []).append
        client = await open_client(close_timeout=0)
        await client.send("x" * 20_000)
        await echo.has_left.wait()
        assert heard == []

    run(test)


def test_what_is_said_while_the_ticket_is_checked_arrives_in_order():
    async def test(echo, open_client):
        echo.may_enter.clear()
        async with open_client() as client:
            await client.send("one")
            await client.send("two")
            await (await client.ping())
            echo.may_enter.set()
            assert [await client.recv(), await client.recv()] == ["one", "two"]

    run(test)


def test_the_service_hears_of_a_client_that_left_while_its_ticket_was_checked():
    async def test(echo, open_client):
        echo.may_enter.clear()
        await (await open_client()).close()
        assert not echo.has_left.is_set()
        echo.may_enter.set()
        await echo.has_left.wait()

    run(test)


def test_a_message_may_come_in_pieces_but_no_larger_than_a_whole_one():
    async def test(echo, open_client):
        async with open_client() as client:
            await client.send(["ol", "á", "!"])
            assert await client.recv() == "olá!"
            client.protocol.send_text(b"x" * 1000, fin=False)
            client.protocol.send_continuation(b"x" * 25, fin=False)
            client.send_data()
            assert await close_code(client) == 1009

    run(test)


def test_messages_sent_together_arrive_apart():
    async def test(echo, open_client):
        async with open_client() as client:
            echo.socket.send_together(texts := ("a", "b" * 70_000, "ç"))
            assert tuple([await client.recv() for _ in texts]) == texts

    run(test)


def test_text_that_is_not_utf_8_closes_the_socket():
    async def test(echo, open_client):
        async with open_client() as client:
            await client.send(b"\xff", text=True)
            assert await close_code(client) == CloseCode.MALFORMED

    run(test)


def test_a_fault_in_the_service_is_logged_and_the_client_told_to_retry(caplog):
    async def test(echo, open_client):
        async with open_client() as client:
            await client.send("fail")
            assert await close_code(client) == CloseCode.RETRY
        await echo.has_left.wait()

    run(test)
    assert "ValueError: fail" in caplog.text


def test_a_request_with_long_cookies_is_taken_over_whole():
    async def test(echo, open_client):
        async with open_client(additional_headers={"Cookie": "crumb=" + "x" * 7000}) as client:
            await client.send("hello")
            assert await client.recv() == "hello"

    run(test)


def test_sockets_are_counted_by_the_address_that_a_trusted_proxy_gives(monkeypatch):
    async def test(echo, open_client):
        def open_client_from(address):
            return open_client(additional_headers={"X-Forwarded-For": address})

        async with open_client_from("192.0.2.1"), open_client_from("192.0.2.2"):
            with pytest.raises(InvalidStatus, match="403"):
                await open_client_from("192.0.2.1")
        await echo.has_left.wait()
        await (await open_client_from("192.0.2.2")).close()

    monkeypatch.setattr(websocket_router, "SOCKETS_PER_ADDRESS", 1)
    run(test)


def test_a_link_that_answers_no_heartbeat_is_dropped(monkeypatch):
    async def test(echo, open_client):
        client = await open_client(close_timeout=0)
        client.transport.pause_reading()
        await echo.has_left.wait()
        await client.close()

    monkeypatch.setattr(picows_internals, "HEARTBEAT_S", 0.05)
    run(test)
