"""Migrates the database and serves on a socket that is already bound."""

import gc
import socket
from collections.abc import Callable

import django
import uvicorn
from django.core.management import call_command
from django.db import connection

from fliperama import bus
from fliperama.boot.config import Config
from fliperama.boot.sockets import LARGEST_FRAME_BYTES
from fliperama.contracts.accounts import OfferSetup


def run(config: Config, listener: socket.socket, on_ready: Callable[[str | None], None]) -> None:
    """`on_ready` gets the path that makes the first admin, while there is none."""
    config.export()
    django.setup()
    call_command("migrate", verbosity=0)
    setup_path = bus.ask(OfferSetup()) if "accounts" in config.parts else None
    connection.close()

    from fliperama.boot.application import Application  # It needs Django to be set up.

    options = uvicorn.Config(
        Application(),
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="on",
        ws_max_size=LARGEST_FRAME_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=5,
    )
    # A full collection over all that Django has loaded would stall every match for tens of ms.
    gc.freeze()
    on_ready(setup_path)
    uvicorn.Server(options).run(sockets=[listener])
