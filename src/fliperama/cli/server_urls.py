"""Checks the URLs of PostgreSQL and NATS. No message repeats one, since it holds a password."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import click
import django
from django.db import Error as DatabaseError

from fliperama.boot.config import Config
from fliperama.boot.databases import WAIT_S, postgresql
from fliperama.bus.transport import get_transport
from fliperama.contracts.messages import Refusal


def check_urls(config: Config) -> None:
    if config.database_url and not _is_url(config.own_database_url, "postgresql", "postgres"):
        raise click.ClickException(
            "FLIPERAMA_DATABASE_URL must look like postgresql://user:password@host:5432/name, "
            "with any punctuation in the password percent-encoded."
        )
    nats_urls = config.nats_url.split(",") if config.nats_url else []
    if not all(_is_url(url, "nats", "tls") and urlsplit(url).hostname for url in nats_urls):
        raise click.ClickException("FLIPERAMA_NATS_URL must look like nats://token@host:4222.")


def check_database(config: Config) -> None:
    """Connect once, directly. The pool would report only a timeout, and not its cause."""
    if not (config.database_url and config.has_database):
        return
    import psycopg  # Imported here, so that an arcade on SQLite never loads it.

    given = postgresql(config.own_database_url)
    names = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host"}
    parameters = {
        parameter: given[name]
        for name, parameter in (names | {"PORT": "port"}).items()
        if given[name]
    }
    parameters |= {"connect_timeout": WAIT_S, **given["OPTIONS"]}
    del parameters["pool"]
    try:
        psycopg.connect(**parameters).close()
    except psycopg.Error as error:
        raise click.ClickException(
            f"Cannot reach PostgreSQL ({_first_line(error)}). Check FLIPERAMA_DATABASE_URL."
        ) from None


def database_problem(config: Config, error: Exception) -> click.ClickException:
    where = "on PostgreSQL" if config.database_url else f"in {config.data_dir}"
    return click.ClickException(f"Cannot use the database {where}: {_first_line(error)}.")


@contextmanager
def connected(config: Config) -> Iterator[None]:
    """Set up Django and the bus, for a command that does one thing and ends."""
    config.export()
    django.setup()
    no_nats = click.ClickException("Cannot reach NATS. Check it, and FLIPERAMA_NATS_URL.")
    with _without_warnings():
        bus = get_transport()
    try:
        if not bus.is_connected:
            raise no_nats
        yield
    except DatabaseError as error:
        raise database_problem(config, error) from None
    except Refusal:
        if not config.nats_url:
            raise
        raise no_nats from None
    finally:
        with _without_warnings():
            bus.close()


@contextmanager
def _without_warnings() -> Iterator[None]:
    """Hide the transport's warning that it will keep trying, which a command does not do."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _is_url(text: str, *schemes: str) -> bool:
    with suppress(ValueError):
        url = urlsplit(text)
        # An unescaped slash puts part of the password in the path, which errors would show.
        return url.scheme in schemes and url.port != 0 and "@" not in url.path + url.fragment
    return False


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].strip()
