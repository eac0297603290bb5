"""The one database of a process: a SQLite file, or a PostgreSQL database named by a URL."""

from typing import Any

import dj_database_url
from django.db.backends.signals import connection_created

from fliperama.boot import nul_characters
from fliperama.boot.config import Config

WAIT_S = 4
MAX_CONNECTIONS = 16
"""The size of each process's pool."""


def databases(config: Config) -> dict[str, dict[str, Any]]:
    if not config.has_database:
        return {}
    return {
        "default": postgresql(config.own_database_url) if config.database_url else sqlite(config)
    }


def sqlite(config: Config) -> dict[str, Any]:
    return {
        "ENGINE": "fliperama.boot.sqlite",
        "NAME": config.data_dir / "fliperama.sqlite3",
        "OPTIONS": {
            # Taking the write lock at the start lets a transaction wait for it instead of failing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL",
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    connection_created.connect(nul_characters.guard)
    database: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    database["OPTIONS"] = {
        "connect_timeout": WAIT_S,
        # A machine that vanishes sends no reset, and TCP would wait a quarter of an hour for it.
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        # Without this, a frozen process would hold locks that its successor needs.
        "options": f"-c idle_in_transaction_session_timeout={WAIT_S + 1}s",
        # The pool backs off until `reconnect_timeout`, so a long one would delay its recovery.
        "pool": {
            "min_size": 2,
            "max_size": MAX_CONNECTIONS,
            "timeout": WAIT_S,
            "reconnect_timeout": 2,
        },
        **database.get("OPTIONS", {}),
    }
    return database
