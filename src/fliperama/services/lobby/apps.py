"""Puts the service's handlers on the bus."""

from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "fliperama.services.lobby"

    def ready(self) -> None:
        from fliperama.services.lobby import (  # noqa: F401
            bans,
            friends,
            invitations,
            merging,
            play,
            presence,
            privacy,
            quick,
            rooms,
            seats,
        )
