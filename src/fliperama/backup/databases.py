"""The databases of an arcade, and which apps each one holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.db import connections
from django.db.utils import ConnectionHandler

from fliperama.boot.config import Config
from fliperama.boot.databases import databases
from fliperama.contracts.health import SERVICES


@dataclass(frozen=True)
class ArcadeDatabase:
    services: tuple[str, ...]
    database: dict[str, Any]

    def holds(self, app: str) -> bool:
        """Django's apps and allauth's belong to accounts."""
        return app == "bus" or (app if app in SERVICES else "accounts") in self.services

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Make it the default database, which is the only one that migrations know."""
        # No pool and no idle limit, and on SQLite no write lock for a transaction that reads.
        unwanted = ("pool", "options", "transaction_mode")
        options = {k: v for k, v in self.database["OPTIONS"].items() if k not in unwanted}
        ours = ConnectionHandler({"default": self.database | {"OPTIONS": options}})["default"]
        before, connections["default"] = connections["default"], ours
        try:
            yield
        finally:
            connections["default"] = before
            ours.close()


def places(config: Config) -> list[ArcadeDatabase]:
    return [
        ArcadeDatabase(group, databases(replace(config, parts=group))["default"])
        for group in service_groups(config)
    ]


def service_groups(config: Config) -> list[tuple[str, ...]]:
    if config.nats_url and "{service}" in config.database_url:
        return [(service,) for service in SERVICES]
    return [tuple(SERVICES)]
