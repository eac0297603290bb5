"""Bounds the requests that one address can have waiting, each of which holds a thread."""

from collections import Counter
from collections.abc import Awaitable, Callable

from fliperama.boot.asgi_types import AsgiApp, Receive, Scope, Send, send_text

REQUESTS_PER_ADDRESS = 1200
"""The six connections that a browser opens, for 200 people behind one router."""


def in_front_of(pages: Callable[..., Awaitable[None]]) -> AsgiApp:
    waiting: Counter[str] = Counter()

    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        address = scope["client"][0]
        if (
            waiting[address] >= REQUESTS_PER_ADDRESS
        ):  # Drawing a page for each would be a flood too.
            await send_text(
                send, 429, "Too many requests at once from your address.", close_connection=True
            )
            return
        waiting[address] += 1
        try:
            await pages(scope, receive, send)
        finally:
            waiting[address] -= 1
            if not waiting[address]:
                del waiting[address]

    return admit
