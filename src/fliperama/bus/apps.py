"""Puts the handlers that every service has on the bus."""

from django.apps import AppConfig


class BusConfig(AppConfig):
    name = "fliperama.bus"

    def ready(self) -> None:
        from fliperama.bus import operations  # noqa: F401
