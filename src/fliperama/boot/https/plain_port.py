"""The HTTP port of an arcade on HTTPS. It answers the certificate's challenges, and redirects."""

import socket
from threading import Thread

import uvicorn

from fliperama.boot.asgi_types import Receive, Scope, Send, send_text
from fliperama.boot.uvicorn_internals import HttpProtocol

MAX_CONNECTIONS = 10_000


class PlainPort:
    """It has a thread of its own, since the first challenge comes before the arcade has started."""

    def __init__(self, public_url: str) -> None:
        self.challenges: dict[str, str] = {}
        """The answer to each open challenge, by its path."""
        self._public_url = public_url

    def start(self, listeners: list[socket.socket]) -> None:
        options = uvicorn.Config(
            self,
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            http=HttpProtocol,
            headers=[("connection", "close")],
            ws="none",
            limit_concurrency=MAX_CONNECTIONS,
        )
        server = uvicorn.Server(options)
        Thread(target=server.run, args=[listeners], name="plain-port", daemon=True).start()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if answer := self.challenges.get(scope["path"]):
            await send_text(send, 200, answer)
            return
        # The slash keeps a request for "@elsewhere" or ".elsewhere" on this site.
        target = self._public_url.encode() + b"/" + scope["raw_path"].removeprefix(b"/")
        query = b"?" + scope["query_string"] if scope["query_string"] else b""
        headers = [(b"location", target + query), (b"content-length", b"0")]
        await send({"type": "http.response.start", "status": 308, "headers": headers})
        await send({"type": "http.response.body"})
