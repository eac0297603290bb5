"""Rejects a request before Django sees it, with a page for a browser and text for a program."""

import asyncio
from io import BytesIO

from django.core.handlers.asgi import ASGIRequest

from fliperama.boot.asgi_types import Scope, Send, header, send_text
from fliperama.frontend import bare_errors


async def reject(scope: Scope, send: Send, status: int, message: str, text: str = "") -> None:
    """Closes the connection, as the body is unread. A program gets `text`, or else `message`."""
    if "text/html" not in (header(scope, b"accept") or ""):
        await send_text(send, status, text or message, close_connection=True)
        return
    page = await asyncio.to_thread(bare_errors.page, ASGIRequest(scope, BytesIO()), status, message)
    page["Connection"] = "close"
    headers = [(name.lower().encode(), value.encode()) for name, value in page.items()]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": page.content})
