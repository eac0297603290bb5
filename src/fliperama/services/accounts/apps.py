"""Registers the service's handlers on the bus."""

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "fliperama.services.accounts"

    def ready(self) -> None:
        from fliperama.services.accounts import avatars, lookups, recovery, sessions, tokens  # noqa: F401
