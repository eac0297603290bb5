"""What SQLite forgives and PostgreSQL does not. The checks run these on both."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from fliperama.contracts.messages import Refusal
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.accounts.models import User
from fliperama.services.lobby import room_changes

pytestmark = [pytest.mark.usefixtures("database"), pytest.mark.postgresql]


def times_allowed(act, tries):
    def on_a_thread(_):
        try:
            with suppress(Refusal):
                act()
                return True
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        return sum(pool.map(on_a_thread, range(tries)))


def test_a_limit_is_exact_when_many_ask_at_once():
    limit = RateLimiter("test", 20, 3600)
    assert times_allowed(lambda: limit.spend("someone"), 40) == 20


def test_the_pace_of_rooms_is_exact_when_many_tabs_ask_at_once(guest):
    actor = guest()
    assert times_allowed(lambda: room_changes.limit_rate(actor), 80) == 60


@pytest.mark.parametrize("path", ["/r/A%00B/", "/t/ABCD%00FGH/"])
def test_an_address_with_a_nul_in_it_finds_nothing(client, path):
    assert client.get(path).status_code == 404


def test_a_name_with_a_nul_in_it_is_nobodys():
    assert User.objects.filter(email="a\0b").first() is None
