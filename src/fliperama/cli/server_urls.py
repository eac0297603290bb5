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
from fliperama.bus.transport import carrier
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


def reach_database(config: Config) -> None:
    """The pool would only say that it had waited, and not why."""
    if not (config.database_url and config.has_database):
        return
    import psycopg  # One machine never loads it.

    given = postgresql(config.own_database_url)
    names = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host"}
    terms = {term: given[name] for name, term in (names | {"PORT": "port"}).items() if given[name]}
    terms |= {"connect_timeout": WAIT_S, **given["OPTIONS"]}
    del terms["pool"]
    try:
        psycopg.connect(**terms).close()
    except psycopg.Error as error:
        raise click.ClickException(
            f"Cannot reach PostgreSQL ({_first_line(error)}). Check FLIPERAMA_DATABASE_URL."
        ) from None


def database_problem(config: Config, error: Exception) -> click.ClickException:
    where = "on PostgreSQL" if config.database_url else f"in {config.data_dir}"
    return click.ClickException(f"Cannot use the database {where}: {_first_line(error)}.")


@contextmanager
def joined(config: Config) -> Iterator[None]:
    """Set up Django and the bus, for a command that does one thing and ends."""
    config.export()
    django.setup()
    no_nats = click.ClickException("Cannot reach NATS. Check it, and FLIPERAMA_NATS_URL.")
    with _quietly():
        bus = carrier()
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
        with _quietly():
            bus.close()


@contextmanager
def _quietly() -> Iterator[None]:
    """The link's promise to keep trying is not true of a command."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _is_url(text: str, *schemes: str) -> bool:
    with suppress(ValueError):
        url = urlsplit(text)
        # A password with a bare slash spills out of its place, and would show in errors.
        return url.scheme in schemes and url.port != 0 and "@" not in url.path + url.fragment
    return False


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].strip()
