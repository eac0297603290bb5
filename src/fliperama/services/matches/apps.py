"""Puts the service's handlers on the bus."""

from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "fliperama.services.matches"

    def ready(self) -> None:
        from fliperama.services.matches import ai_matches, handlers  # noqa: F401
