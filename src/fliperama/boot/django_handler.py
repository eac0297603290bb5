"""Django's pages, run so that they delay the matches in the same process as little as can be."""

import asyncio
import sys
from weakref import WeakValueDictionary

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase

SWITCH_S = 0.001
"""How long the event loop may wait for a thread to let go of the interpreter."""
MAX_TURN_S = 0.05


class DjangoHandler(ASGIHandler):
    """Every view is synchronous, so one trip to a thread does for it and all the middleware."""

    def __init__(self, beside_matches: bool) -> None:
        self.load_middleware(is_async=False)
        self._turn = asyncio.Lock() if beside_matches else None
        self._own_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        if beside_matches:
            sys.setswitchinterval(SWITCH_S)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Pages that only read take turns, since they share one interpreter anyway.

        Otherwise the loop queues for it behind every one of them. An address has one place in the
        queue, however much it asks for. A slow page loses its turn and carries on. Those that
        write mostly wait, for the database or for a password's hash.
        """
        respond = sync_to_async(self.get_response)
        is_reconnecting = request.path.endswith("/ticket/")
        if self._turn is None or request.method != "GET" or is_reconnecting:
            return await respond(request)
        own_turn = self._own_turns.setdefault(request.META["REMOTE_ADDR"], asyncio.Lock())
        async with own_turn, self._turn:
            response = asyncio.ensure_future(respond(request))
            await asyncio.wait([response], timeout=MAX_TURN_S)
        return await response
