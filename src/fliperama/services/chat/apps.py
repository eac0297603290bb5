"""Registers the service's handlers on the bus."""

from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "fliperama.services.chat"

    def ready(self) -> None:
        from fliperama.services.chat import expiry, merging, messages, personal_data, reports  # noqa: F401
