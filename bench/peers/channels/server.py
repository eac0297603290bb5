"""Serves the consumer on the port that is its argument, with no middleware and no database."""

import sys

import django
import uvicorn
from channels.routing import URLRouter
from django.conf import settings
from django.urls import path

from bench.peers.channels.consumer import Player

settings.configure(CHANNEL_LAYERS={"default": {"BACKEND": "bench.peers.channels.layer.Layer"}})
django.setup()
application = URLRouter([path("<slug:group>", Player.as_asgi())])

if __name__ == "__main__":
    uvicorn.run(
        application,
        host="127.0.0.1",
        port=int(sys.argv[1]),
        loop="uvloop",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        lifespan="off",
        log_level="warning",
    )
