"""The databases of an arcade, and which apps each one holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.db import connections
from django.db.utils import ConnectionHandler

from fliperama.boot.config import Config
from fliperama.boot.databases import databases
from fliperama.contracts.health import APPS_IN_EVERY_DATABASE, SERVICES


@dataclass(frozen=True)
class ArcadeDatabase:
    """One database: the services whose tables it holds, and its Django settings."""

    services: tuple[str, ...]
    settings: dict[str, Any]

    def holds(self, app: str) -> bool:
        """Whether the app's tables are here. Django's apps and allauth's go with accounts."""
        owner = app if app in SERVICES else "accounts"
        return app in APPS_IN_EVERY_DATABASE or owner in self.services

    @contextmanager
    def as_default(self) -> Iterator[None]:
        """Make this Django's default database, which is the only one that migrations use."""
        # No pool and no idle limit, and on SQLite no write lock for a transaction that reads.
        unwanted = ("pool", "options", "transaction_mode")
        options = {k: v for k, v in self.settings["OPTIONS"].items() if k not in unwanted}
        ours = ConnectionHandler({"default": self.settings | {"OPTIONS": options}})["default"]
        before, connections["default"] = connections["default"], ours
        try:
            yield
        finally:
            connections["default"] = before
            ours.close()


def arcade_databases(config: Config) -> list[ArcadeDatabase]:
    return [
        ArcadeDatabase(group, databases(replace(config, parts=group))["default"])
        for group in service_groups(config)
    ]


def service_groups(config: Config) -> list[tuple[str, ...]]:
    """The services, grouped by the database that they share."""
    if config.nats_url and "{service}" in config.database_url:
        return [(service,) for service in SERVICES]
    return [tuple(SERVICES)]
