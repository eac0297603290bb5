"""Puts the service's handlers on the bus."""

from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "fliperama.services.lobby"

    def ready(self) -> None:
        from fliperama.services.lobby import (  # noqa: F401
            bans,
            friends,
            invitations,
            match_flow,
            merging,
            personal_data,
            presence,
            quick_match,
            rooms,
            seats,
        )
