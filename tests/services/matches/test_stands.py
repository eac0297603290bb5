import asyncio

from fliperama.contracts.sockets import Close
from fliperama.services.matches.stands import AT_A_TIME, Place, Stands


class Socket:
    def __init__(self):
        self.got = []
        self.send_together = self.close = self.got.append


def test_a_crowd_is_served_a_few_at_a_time_with_one_write_each():
    sockets = [Socket() for _ in range(3 * AT_A_TIME)]

    async def serve():
        stands, served = Stands(), set()
        for place in [Place(socket, stands) for socket in sockets]:
            place.send("first")
            place.send("second")
        while not sockets[-1].got:
            served.add(sum(bool(socket.got) for socket in sockets))
            await asyncio.sleep(0)
        return served

    assert asyncio.run(serve()) == {0, AT_A_TIME, 2 * AT_A_TIME}
    assert all(socket.got == [("first", "second")] for socket in sockets)


def test_what_has_gathered_goes_out_before_the_close():
    async def end():
        place = Place(socket, Stands())
        place.send("end")
        place.close(Close.DONE)

    socket = Socket()
    asyncio.run(end())
    assert socket.got == [("end",), Close.DONE]
