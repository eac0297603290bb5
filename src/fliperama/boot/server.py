"""Migrates the database and serves on a socket that is already bound."""

import asyncio
import gc
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import django
import uvicorn
from django.db import connection

from fliperama import bus
from fliperama.boot import upgrade
from fliperama.boot.config import Config
from fliperama.bus.transport import carrier
from fliperama.contracts.accounts import OfferSetup

HAND_OVER_S = 15
OPEN_FILES = (65_536, 10_240)
"""The second is the most that some versions of macOS grant."""


class UvicornServer(uvicorn.Server):
    def __init__(self, options: uvicorn.Config, hand_over: Callable[[], Awaitable[None]]) -> None:
        super().__init__(options)
        self._hand_over = hand_over

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        with suppress(TimeoutError):  # The database may be gone. Leases then run out by themselves.
            await asyncio.wait_for(self._hand_over(), HAND_OVER_S)
        await super().shutdown(sockets)


def run(config: Config, listener: socket.socket, on_ready: Callable[[str | None], None]) -> None:
    """`on_ready` gets the path that makes the first admin, while there is none."""
    _allow_many_sockets()
    config.export()
    django.setup()
    if config.has_database:
        upgrade.bring_up_to_date()
    setup_path = bus.ask(OfferSetup()) if "accounts" in config.parts else None
    connection.close()

    from fliperama.boot.application import AsgiApplication  # It needs Django to be set up.

    application = AsgiApplication()
    options = uvicorn.Config(
        application,
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="on",
        loop=loop_name(),
        ws=cast(Any, application.sockets.take_over),
        timeout_graceful_shutdown=5,
    )
    gc.freeze()  # What Django has loaded lives for good, and no collection need look at it.
    carrier().serve()
    on_ready(setup_path)
    UvicornServer(options, application.hand_over).run(sockets=[listener])


def loop_name() -> str:
    return "fliperama.boot.windows_loop:new_loop" if sys.platform == "win32" else "auto"


def _allow_many_sockets() -> None:
    """A shell allows 1,024 open files on Linux and 256 on macOS, and a player takes several."""
    try:
        import resource
    except ImportError:  # Windows has no such limit.
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in OPEN_FILES:
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
            return
