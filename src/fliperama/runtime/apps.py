"""Registers the handler that answers pings, which every service has."""

from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "fliperama.runtime"

    def ready(self) -> None:
        from fliperama.runtime import uptime  # noqa: F401
