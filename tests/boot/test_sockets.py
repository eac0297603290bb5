import asyncio

from fliperama.boot.sockets import LONGEST_QUEUE, QueuedSocket


def test_a_client_that_stops_reading_is_dropped_and_never_waited_for():
    async def stalled(_message):
        await asyncio.Event().wait()

    async def overfill():
        socket = QueuedSocket(stalled)
        writer = asyncio.create_task(socket.write())
        for _ in range(LONGEST_QUEUE):
            socket.send("frame")
        assert not socket.is_closed
        socket.send("one too many")
        assert socket.is_closed
        writer.cancel()

    asyncio.run(overfill())
