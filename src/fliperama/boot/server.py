"""Migrates the database and serves on a socket that is already bound."""

import gc
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress

import django
import uvicorn
from django.db import connection

from fliperama import bus
from fliperama.boot import upgrade
from fliperama.boot.config import Config
from fliperama.boot.uvicorn_internals import HttpProtocol, UvicornServer, websocket_protocol
from fliperama.bus.transport import get_transport
from fliperama.contracts.accounts import OfferSetup

OPEN_FILES = (65_536, 10_240)
"""The limits to ask for, in order. The second is the most that some versions of macOS grant."""


def run(
    config: Config,
    listeners: list[socket.socket],
    tls: ssl.SSLContext | None,
    on_ready: Callable[[str | None], None],
) -> None:
    """Serve until stopped. `on_ready` gets the path that makes the first admin, if any is due."""
    _allow_many_sockets()
    config.export()
    django.setup()
    if config.has_database:
        upgrade.bring_up_to_date()
    setup_path = bus.ask(OfferSetup()) if "accounts" in config.parts else None
    connection.close()

    from fliperama.boot.application import AsgiApplication  # It needs Django to be set up.

    application = AsgiApplication(setup_path)
    options = uvicorn.Config(
        application,
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="on",
        loop=loop_name(),
        http=HttpProtocol,
        ws=websocket_protocol(application.sockets.accept),
        ssl_context_factory=(lambda *_: tls) if tls else None,
        timeout_graceful_shutdown=5,
    )
    gc.freeze()  # What Django has loaded is never freed, so collections can skip it.
    get_transport().serve()
    on_ready(setup_path)
    UvicornServer(options, application.hand_over).run(sockets=listeners)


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
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
            return
