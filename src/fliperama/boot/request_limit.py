"""Caps how many requests one address may have in progress, since each holds memory."""

from collections import Counter
from collections.abc import Awaitable, Callable

from fliperama.boot.asgi_types import AsgiApp, Receive, Scope, Send, send_text

MAX_OPEN_REQUESTS_PER_ADDRESS = 1200
"""Enough for 200 people behind one router, whose browsers open six connections each."""


def in_front_of(pages: Callable[..., Awaitable[None]]) -> AsgiApp:
    open_requests: Counter[str] = Counter()

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        address = scope["client"][0]
        if open_requests[address] >= MAX_OPEN_REQUESTS_PER_ADDRESS:
            # Plain text, because rendering an error page for each would add to the load.
            await send_text(
                send, 429, "Too many requests at once from your address.", close_connection=True
            )
            return
        open_requests[address] += 1
        try:
            await pages(scope, receive, send)
        finally:
            open_requests[address] -= 1
            if not open_requests[address]:
                del open_requests[address]

    return limited
