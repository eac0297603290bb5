"""Turns a request away before Django takes it: a browser with a page, a program with a line."""

import asyncio
from io import BytesIO

from django.core.handlers.asgi import ASGIRequest

from fliperama.boot.asgi_types import Scope, Send, header, say
from fliperama.frontend import bare_errors


async def rebuff(scope: Scope, send: Send, status: int, message: str, line: str = "") -> None:
    """Hangs up, since the body has not been read. `line` is for a program, if it differs."""
    if "text/html" not in (header(scope, b"accept") or ""):
        await say(send, status, line or message, hangs_up=True)
        return
    page = await asyncio.to_thread(bare_errors.page, ASGIRequest(scope, BytesIO()), status, message)
    page["Connection"] = "close"
    headers = [(name.lower().encode(), value.encode()) for name, value in page.items()]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": page.content})
