import socket

import pytest

from tests.backup.commands import KEY, refusal


@pytest.fixture
def closed_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("database_url", "mysql://me:hunter2@127.0.0.1:{}/db", "must look like postgresql://"),
        ("database_url", "postgresql://me:hunter2/x@127.0.0.1:{}/db", "percent-encoded"),
        ("database_url", "postgresql://me:hunter2@127.0.0.1:{}/db", "Cannot reach PostgreSQL"),
        ("nats_url", "http://hunter2@127.0.0.1:{}", "must look like nats://"),
    ],
)
def test_a_bad_url_gets_one_line_without_its_password(tmp_path, closed_port, name, url, words):
    variables = {name: url.format(closed_port), "secret_key": KEY}
    line = refusal(tmp_path, "serve", "--port", 0, **variables)
    assert words in line
    assert "hunter2" not in line


def test_a_command_gives_up_on_a_nats_that_is_not_there(tmp_path, closed_port):
    (tmp_path / "fliperama.sqlite3").touch()
    url = f"nats://hunter2@127.0.0.1:{closed_port}"
    line = refusal(tmp_path, "user", "list", nats_url=url, secret_key=KEY)
    assert line == "Error: Cannot reach NATS. Check it, and FLIPERAMA_NATS_URL."
