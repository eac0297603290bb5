import json
import logging
import re
import resource
import sqlite3
import sys
from contextlib import closing
from io import BytesIO
from random import Random

import httpx
import pytest
from PIL import Image
from websockets.sync.client import connect

from fliperama.boot import logs
from tools.harness.arcade import Visitor, wait_for

TOKEN = "for-the-scraper"
ACCOUNT = {"username": "Ana", "email": "ana@example.org", "password1": "neon horizon 88"}


@pytest.fixture(scope="module")
def watched(new_arcade):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLIPERAMA_ACCESS_LOG", "on")
        patch.setenv("FLIPERAMA_METRICS_TOKEN", TOKEN)
        arcade = new_arcade()
        arcade.start()
    yield arcade
    arcade.stop()


def get(arcade, path, headers=None):
    return httpx.get(arcade.url + path, headers=headers, trust_env=False, verify=False)


def test_metrics_count_matches_sockets_lag_and_queues(watched):
    player = Visitor(watched)
    match_id = player.match_in(player.open_room("pong", "local"))
    address = f"ws://127.0.0.1:{watched.port}/play/{match_id}?ticket={player.ticket(match_id)}"
    with connect(address, proxy=None) as socket:
        socket.recv()
        text = get(watched, "/metrics").text
    assert "fliperama_matches 1.0" in text
    assert 'fliperama_sockets{endpoint="play"} 1.0' in text
    assert 'fliperama_queue_depth{queue="set_aside"} 0.0' in text
    wait_for(lambda: re.search("lag_seconds_count [1-9]", get(watched, "/metrics").text), "a lag")
    wait_for(lambda: '"play"} 0.0' in get(watched, "/metrics").text, "the socket to close")


@pytest.mark.parametrize(
    "headers", [{"X-Forwarded-For": "127.0.0.1"}, {"Via": "1.1 proxy"}, {"Host": "example.org"}]
)
def test_metrics_are_not_for_whoever_comes_through_a_proxy_unless_with_the_token(watched, headers):
    for token, status in (("", 403), ("wrong", 403), (TOKEN, 200)):
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        assert get(watched, "/metrics", headers | bearer).status_code == status


def test_a_server_without_its_database_is_alive_but_not_ready(watched):
    assert get(watched, "/readyz").status_code == 200
    with closing(sqlite3.connect(watched.data_dir / "fliperama.sqlite3")) as database:
        database.execute("ALTER TABLE django_migrations RENAME TO away")
        wait_for(lambda: get(watched, "/readyz").status_code == 503, "it to notice")
        assert get(watched, "/healthz").status_code == 200
        database.execute("ALTER TABLE away RENAME TO django_migrations")
    wait_for(lambda: get(watched, "/readyz").status_code == 200, "it to recover")


def test_a_log_line_has_the_request_id_and_no_secret(watched):
    headers = {"Cookie": "fliperama_login=hush", "Authorization": "Bearer hush"}
    links = ("/accounts/reset/MQ/hush/", "/accounts/setup/hush/", "/accounts/confirm/hush/")
    for path in (*links, "/?ticket=hush"):
        request_id = get(watched, path, headers).headers["x-request-id"]
        (line,) = [json.loads(line) for line in watched.output.splitlines() if request_id in line]
        assert (line["request_id"], line["client"]) == (request_id, "127.0.0.1")
    assert "hush" not in watched.output


@pytest.mark.parametrize("formatter", [logs.PlainFormatter(), logs.JsonFormatter("web")])
def test_a_traceback_has_no_secret(formatter, monkeypatch):
    monkeypatch.setenv("FLIPERAMA_SECRET_KEY", "hush-key")
    said = "postgresql://me:hush@db/x nats://hush@bus /play/1?ticket=hush Bearer hush hush-key"
    failure = (ValueError, ValueError(said), None)
    line = formatter.format(logging.LogRecord("any", logging.ERROR, "", 0, said, (), failure))
    assert "hush" not in line
    assert line.count("postgresql://***@db/x") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits another process")
def test_a_full_disk_gives_a_clear_error_and_corrupts_nothing(new_arcade):
    def upload(side):
        picture = BytesIO()
        Image.frombytes("RGB", (side, side), Random(1).randbytes(3 * side**2)).save(picture, "PNG")
        fields = {"csrfmiddlewaretoken": ana.http.cookies["fliperama_csrf"]}
        files = {"picture": ("me.png", picture.getvalue())}
        return ana.http.post("/accounts/profile/picture/", data=fields, files=files)

    with new_arcade() as arcade:
        ana, bia = Visitor(arcade), Visitor(arcade)
        assert ana.post("/accounts/signup/", **ACCOUNT).status_code == 302
        other = ACCOUNT | {"username": "Bia", "email": "bia@example.org"}
        before = resource.prlimit(arcade.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(arcade.process.pid, resource.RLIMIT_FSIZE, (1000, before[1]))
        refused = [bia.post("/accounts/signup/", **other), upload(64), upload(940)]
        refused.append(ana.post("/games/pong/rooms/", play="local"))
        assert [(r.status_code, "disk is full" in r.text) for r in refused] == [(503, True)] * 4
        assert [get(arcade, path).status_code for path in ("/readyz", "/healthz")] == [503, 200]
        resource.prlimit(arcade.process.pid, resource.RLIMIT_FSIZE, before)
        wait_for(lambda: get(arcade, "/readyz").status_code == 200, "it to recover")
        assert bia.post("/accounts/signup/", **other).status_code == 302
        assert upload(64).status_code == 302
    assert len(list(arcade.data_dir.glob("blobs/*/*"))) == 1
    with closing(sqlite3.connect(arcade.data_dir / "fliperama.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
