import resource
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest
from django.db import connection, connections

from fliperama.boot import readiness
from tests.boot.resource_limits import limited


@pytest.fixture(autouse=True)
def data_folder(database, settings, tmp_path):
    settings.CONFIG = replace(settings.CONFIG, data_dir=tmp_path)
    return tmp_path


@contextmanager
def unwritable_database():
    if connection.vendor == "sqlite":
        with limited(resource.RLIMIT_FSIZE, 0):
            yield
    else:
        connection.cursor().execute("SET default_transaction_read_only = on")
        try:
            yield
        finally:
            connection.close()
            connection.close_pool()


@pytest.mark.postgresql
def test_a_database_that_cannot_be_written_is_not_ready_until_it_can():
    assert readiness.problem() == ""
    with unwritable_database():
        problem = readiness.problem()
    assert (problem, readiness.problem()) == ("The database cannot be written.", "")


def test_a_data_folder_that_cannot_be_written_is_not_ready_until_it_can(data_folder):
    data_folder.rmdir()
    assert readiness.problem() == "The data folder cannot be written."
    data_folder.mkdir()
    assert (readiness.problem(), list(data_folder.iterdir())) == ("", [])


@pytest.mark.postgresql
def test_a_busy_database_is_ready(monkeypatch):
    monkeypatch.setattr(readiness, "SQLITE_WAIT_S", 0)
    assert readiness.problem() == ""
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            other = stack.enter_context(closing(sqlite3.connect(connection.settings_dict["NAME"])))
            other.execute("BEGIN IMMEDIATE")
        else:
            for _ in range(connection.pool.max_size - 1):
                stack.enter_context(closing(connections.create_connection("default"))).connect()
        assert readiness.problem() == ""
