"""Imports the service's modules, which registers their handlers and periodic jobs."""

from django.apps import AppConfig


class StatsConfig(AppConfig):
    name = "fliperama.services.stats"

    def ready(self) -> None:
        from fliperama.services.stats import (  # noqa: F401
            boards,
            careers,
            expiry,
            history,
            merging,
            personal_data,
            ranking_updates,
            ratings,
            recording,
            reports,
            trends,
        )
