"""A TCP proxy that delays bytes as a slow link would: by a varying time, but in order."""

import asyncio
import random
from contextlib import suppress

JITTER_MS = 20


async def open_proxy(target_port: int, round_trip_ms: int) -> asyncio.Server:
    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target_port)
        await asyncio.gather(
            _carry(reader, far_writer, round_trip_ms / 2),
            _carry(far_reader, writer, round_trip_ms / 2),
        )

    return await asyncio.start_server(connect, "127.0.0.1", 0)


async def _carry(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay_ms: float
) -> None:
    clock = asyncio.get_running_loop().time
    queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def deliver() -> None:
        while True:
            due, data = await queue.get()
            await asyncio.sleep(due - clock())
            if not data or writer.is_closing():
                writer.close()
                return
            writer.write(data)

    delivery = asyncio.create_task(deliver())
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            delay_s = max(0, delay_ms + random.uniform(-JITTER_MS, JITTER_MS)) / 1000
            queue.put_nowait((clock() + delay_s, data))
    queue.put_nowait((clock(), b""))
    await delivery
