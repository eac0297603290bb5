"""Puts the service's handlers on the bus."""

from django.apps import AppConfig


class SongsConfig(AppConfig):
    name = "fliperama.services.songs"

    def ready(self) -> None:
        from fliperama.services.songs import (  # noqa: F401
            editing,
            jobs,
            library,
            material,
            merging,
            mp3_fallbacks,
            personal_data,
            uploads,
        )
