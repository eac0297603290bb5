"""Runs Django's views on the work queue, so that they are bounded and taken in order."""

import asyncio
import sys
from functools import partial
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import ResolverMatch, get_resolver

from fliperama.frontend import bare_errors
from fliperama.frontend.priority import priority_of, resolve_cached
from fliperama.runtime.work_queue import Overloaded, work_queue

SWITCH_INTERVAL_S = 0.001
"""How long the event loop may wait for a thread to release the GIL."""


class DjangoHandler(ASGIHandler):
    """Runs a view and all its middleware in one trip to a thread. Every view is synchronous.

    Django's own handler would start a thread for each request, however many there are.
    """

    def __init__(self, beside_matches: bool) -> None:
        self.load_middleware(is_async=False)
        _ = get_resolver().url_patterns  # Import the views now, and not on the event loop.
        if beside_matches:
            sys.setswitchinterval(SWITCH_INTERVAL_S)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        request, error = self.create_request(scope, body)
        if request is None:
            assert error is not None
            await self.send_response(error, send)
            return
        serving = asyncio.create_task(self._serve(request, send))
        # After the body, the only message is that the client has gone. A page that nobody waits
        # for any more leaves the queue, but a form that was sent still counts.
        leaving = asyncio.ensure_future(receive())
        if request.method in ("GET", "HEAD"):
            leaving.add_done_callback(lambda _: serving.cancel())
        await asyncio.wait([serving])
        leaving.cancel()
        if not serving.cancelled():
            serving.result()

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        request.resolver_match = resolve_cached(request.path_info)
        return request.resolver_match

    async def _serve(self, request: HttpRequest, send: Any) -> None:
        respond = partial(self._respond, request)
        try:
            address = request.META["REMOTE_ADDR"]
            response = await work_queue().run(priority_of(request), address, respond)
        except Overloaded:
            response = bare_errors.busy(request)
            request.close()
        await self.send_response(response, send)

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            request.close()  # This deletes the temporary files of its uploads.
