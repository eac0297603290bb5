import asyncio

from fliperama.contracts.sockets import CloseCode
from fliperama.services.matches.spectators import BATCH_SIZE, Spectators, SpectatorSocket


class Socket:
    def __init__(self):
        self.got = []
        self.send_together = self.close = self.got.append


def test_a_crowd_is_served_a_few_at_a_time_with_one_write_each():
    sockets = [Socket() for _ in range(3 * BATCH_SIZE)]

    async def serve():
        spectators, served = Spectators(), set()
        for spectator in [SpectatorSocket(socket, spectators) for socket in sockets]:
            spectator.send("first")
            spectator.send("second")
        while not sockets[-1].got:
            served.add(sum(bool(socket.got) for socket in sockets))
            await asyncio.sleep(0)
        return served

    assert asyncio.run(serve()) == {0, BATCH_SIZE, 2 * BATCH_SIZE}
    assert all(socket.got == [("first", "second")] for socket in sockets)


def test_what_has_gathered_goes_out_before_the_close():
    async def end():
        spectator = SpectatorSocket(socket, Spectators())
        spectator.send("end")
        spectator.close(CloseCode.DONE)

    socket = Socket()
    asyncio.run(end())
    assert socket.got == [("end",), CloseCode.DONE]
