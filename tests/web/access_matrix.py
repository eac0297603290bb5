"""Tries routes as each kind of visitor, and puts the database back after every try."""

import copy

from django.db import connection
from django.test import Client


def who_gets_in(rows, clients, blanks, put_back=lambda: None):
    """A row is a method, a path and fields, in which `blanks` are filled in."""
    connection.ensure_connection()
    untouched = type(connection.connection)(":memory:")
    connection.connection.backup(untouched)
    admitted = {row: set() for row in rows}
    for row in rows:
        method, path, *fields = row.format(**blanks).split()
        for who, known in clients.items():
            client = Client()
            client.cookies = copy.deepcopy(known.cookies)
            form = dict(field.split("=") for field in fields) or None
            status = getattr(client, method.lower())(path, form).status_code
            assert status < 400 or status in (403, 404), (row, who, status)
            if status < 400:
                admitted[row].add(who)
            untouched.backup(connection.connection)
            put_back()
    return admitted
