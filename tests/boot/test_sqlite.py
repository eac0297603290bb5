from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import (
    IntegrityError,
    OperationalError,
    close_old_connections,
    connection,
    transaction,
)

from fliperama.runtime.models import Heartbeat
from tools.harness.arcade import wait_for


def request(sql="SELECT 1"):
    """Runs on a new thread, as a request does. Returns the connection that it used."""

    def answer():
        try:
            with connection.cursor() as cursor:
                cursor.execute(sql)
        except OperationalError:
            pass
        used = connection.connection
        close_old_connections()
        return used

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(answer).result()


def test_a_request_takes_over_the_connection_of_the_one_before(database):
    assert request() is request()


@pytest.mark.parametrize("sql", ["BEGIN IMMEDIATE", "SELECT * FROM nowhere"])
def test_a_connection_is_not_handed_on_in_a_transaction_or_after_an_error(database, sql):
    assert request(sql) is not request()


def write(name):
    try:
        Heartbeat.objects.create(service=name)
    finally:
        connection.close()


def write_in_a_transaction(name):
    with transaction.atomic():
        Heartbeat.objects.create(service=name)
    connection.close()


@pytest.fixture
def turns(database):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL queues its own writers.")
    return connection._write_queue._turns


def test_writers_go_in_the_order_in_which_they_came(turns):
    with ThreadPoolExecutor(4) as threads:
        with transaction.atomic():
            for number, writer in enumerate([write, write_in_a_transaction] * 2):
                threads.submit(writer, str(number))
                wait_for(lambda number=number: len(turns) == number + 2, "it to queue")
        Heartbeat.objects.create(service="4")
    written = Heartbeat.objects.raw("SELECT * FROM runtime_heartbeat ORDER BY rowid")
    assert [row.service for row in written] == list("01234")


def test_a_writer_gives_up_at_the_timeout_and_a_reader_does_not_wait(turns, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.01)
    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        assert thread.submit(Heartbeat.objects.count).result() == 0
        with pytest.raises(OperationalError, match="database is locked"):
            thread.submit(write, "late").result()
    assert not turns


def test_a_turn_ends_however_the_write_does(turns):
    write("taken")
    with pytest.raises(IntegrityError):
        Heartbeat.objects.create(service="taken")
    assert not turns
    with suppress(IntegrityError), transaction.atomic():
        Heartbeat.objects.create(service="taken")
    assert not turns
    with transaction.atomic():
        connection.close()
        assert not turns
    with transaction.atomic():
        transaction.on_commit(lambda: seen.append(len(turns)))
        seen = [len(turns)]
    assert seen == [1, 0]
