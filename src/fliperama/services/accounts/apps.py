"""Registers the service's handlers on the bus."""

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "fliperama.services.accounts"

    def ready(self) -> None:
        from fliperama.services.accounts import (  # noqa: F401
            avatars,
            bots,
            lookups,
            name_matching,
            recovery,
            sessions,
            tokens,
        )
        from fliperama.services.accounts.access import administration, policy, strangers  # noqa: F401
        from fliperama.services.accounts.groups import editing, member_logins, members, queries  # noqa: F401
        from fliperama.services.accounts.hosting import appearance, backups, health, retention  # noqa: F401
        from fliperama.services.accounts.invitations import links  # noqa: F401
        from fliperama.services.accounts.moderation import log_reading, players, rules  # noqa: F401
        from fliperama.services.accounts.sso import identities  # noqa: F401
