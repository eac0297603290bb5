import resource
import socket
from contextlib import ExitStack

import httpx
import pytest

from fliperama.boot.request_limit import MAX_OPEN_REQUESTS_PER_ADDRESS
from tests.boot.resource_limits import limited
from tools.harness.arcade import Arcade, wait_for

UNFINISHED = b"POST /language/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 1\r\n\r\n"
FILES_ON_MACOS = 256


def hold(requests, arcade, count):
    for _ in range(count):
        address = ("127.0.0.1", arcade.port)
        requests.enter_context(socket.create_connection(address)).sendall(UNFINISHED)


def status(arcade, address="127.0.0.1"):
    headers = {"X-Forwarded-For": address}
    return httpx.get(arcade.url, headers=headers, timeout=30, trust_env=False).status_code


def test_an_address_with_too_many_requests_is_refused_until_some_are_over(arcade):
    def is_refused_after_one_more():
        # One that overlaps with our look at the page is itself refused, so it may take a few.
        hold(requests, arcade, 1)
        return status(arcade) == 429

    with (
        limited(resource.RLIMIT_NOFILE, 2 * MAX_OPEN_REQUESTS_PER_ADDRESS),
        ExitStack() as requests,
    ):
        hold(requests, arcade, MAX_OPEN_REQUESTS_PER_ADDRESS - 1)
        assert status(arcade) == 200
        wait_for(is_refused_after_one_more, "the refusal")
        assert status(arcade, "192.0.2.1") == 200
    wait_for(lambda: status(arcade) == 200, "the address to be let in again")


@pytest.mark.slow  # It starts a server from nothing.
def test_a_shells_low_limit_on_open_files_does_not_limit_the_players(tmp_path):
    with ExitStack() as stack:
        with limited(resource.RLIMIT_NOFILE, FILES_ON_MACOS):
            arcade = stack.enter_context(Arcade(tmp_path))
        hold(stack, arcade, 2 * FILES_ON_MACOS)
        assert status(arcade) == 200
