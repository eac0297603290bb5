from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, close_old_connections, connection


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
