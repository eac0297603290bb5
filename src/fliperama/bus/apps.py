"""Registers the handlers for stuck events, which every service has."""

from django.apps import AppConfig


class BusConfig(AppConfig):
    name = "fliperama.bus"

    def ready(self) -> None:
        from fliperama.bus import stuck_events  # noqa: F401
