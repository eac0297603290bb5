"""A real WebSocket to a match, for tests that speak the protocol by hand."""

import json
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


class MatchSocket:
    """The client's end of one connection to a match."""

    def __init__(self, arcade, match_id, ticket, origin=None, **options):
        url = f"ws://127.0.0.1:{arcade.port}/play/{match_id}?ticket={ticket}"
        origin = origin or arcade.url
        self.socket = connect(
            url, origin=origin, proxy=None, max_queue=None, legacy=True, **options
        )

    def say(self, *message):
        self.socket.send(json.dumps(message))

    def hear(self, *start, others=()):
        """Returns the next message that starts like this, pinging here and on `others`."""
        for _ in range(100):
            try:
                while (message := json.loads(self.socket.recv(0.3)))[: len(start)] != list(start):
                    pass
            except TimeoutError:
                for client in (self, *others):
                    with suppress(ConnectionClosed):  # What came before the close is still unread.
                        client.say("ping", 0, 0)
            else:
                return message
        raise TimeoutError(f"Never heard {start}")

    def close_code(self):
        try:
            self.hear("nothing that is ever sent")
        except ConnectionClosed as closed:
            return closed.rcvd.code
