"""Puts the service's handlers on the bus."""

from django.apps import AppConfig


class StatsConfig(AppConfig):
    name = "fliperama.services.stats"

    def ready(self) -> None:
        from fliperama.services.stats import careers, history, privacy  # noqa: F401
