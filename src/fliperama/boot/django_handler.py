"""Runs Django's pages so that they delay the matches in the same process as little as possible."""

import asyncio
import sys
from weakref import WeakValueDictionary

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import get_resolver

from fliperama.frontend.priority import is_high_priority

SWITCH_INTERVAL_S = 0.001
"""How long the event loop may wait for a thread to release the GIL."""
MAX_LOCK_S = 0.05


class DjangoHandler(ASGIHandler):
    """Runs a view and all its middleware in one trip to a thread. Every view is synchronous."""

    def __init__(self, beside_matches: bool) -> None:
        self.load_middleware(is_async=False)
        self._read_lock = asyncio.Lock() if beside_matches else None
        self._address_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        if beside_matches:
            sys.setswitchinterval(SWITCH_INTERVAL_S)
            _ = get_resolver().url_patterns  # Import the views now, and not on the event loop.

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Run GET requests one at a time, if this process also hosts matches.

        They share the GIL anyway, and the event loop would otherwise wait for it behind all of
        them. Each address has one place in the queue, however many requests it makes. A slow page
        gives up the lock and carries on. High-priority views skip the queue. So do writes, which
        mostly wait for the database or for a password's hash.
        """
        respond = sync_to_async(self.get_response)
        if (
            self._read_lock is None
            or request.method != "GET"
            or is_high_priority(request.path_info)
        ):
            return await respond(request)
        address_lock = self._address_locks.setdefault(request.META["REMOTE_ADDR"], asyncio.Lock())
        async with address_lock, self._read_lock:
            response = asyncio.ensure_future(respond(request))
            await asyncio.wait([response], timeout=MAX_LOCK_S)
        return await response
