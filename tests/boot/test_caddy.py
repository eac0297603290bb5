"""`deploy/Caddyfile` with instances that it looks up, and so does not check the health of."""

from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import httpx
import pytest

from tools.cluster.processes import Process, find_program, free_port, is_listening
from tools.cluster.servers import DEPLOY

pytestmark = pytest.mark.cluster


class Instance(BaseHTTPRequestHandler):
    """The first request for each path hangs, as on a frozen instance, until the server thaws."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.asked.count(self.path) == 1:
            self.server.thaw.wait(self.server.frozen_s)
        self.send_response(204)
        self.end_headers()

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def instance():
    with ThreadingHTTPServer(("127.0.0.1", 0), Instance) as server:
        server.asked, server.thaw, server.frozen_s = [], Event(), None
        Thread(target=server.serve_forever).start()
        yield server
        server.thaw.set()
        server.shutdown()


@pytest.fixture
def site(instance, tmp_path):
    port, found = free_port(), f"dynamic a 127.0.0.1 {instance.server_port}"
    variables = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path)) | {
        "FLIPERAMA_SITE": f"http://:{port}",
        "FLIPERAMA_BIND": "127.0.0.1",
        "FLIPERAMA_STATIC": str(tmp_path),
        "FLIPERAMA_WEB": found,
        "FLIPERAMA_ACCOUNTS": found,
        "FLIPERAMA_PAGE_TIMEOUT": "300ms",
    }
    command = [find_program("caddy", "caddy"), "run", "--config", DEPLOY / "Caddyfile"]
    caddy = Process(tmp_path / "caddy.log", command, partial(is_listening, port), variables)
    caddy.start()
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=20, trust_env=False) as client:
        yield client
    instance.thaw.set()
    caddy.stop()


def test_a_page_that_a_frozen_instance_holds_is_asked_for_again(site):
    for path in ("/", "/accounts/login/", "/play/1"):
        assert site.get(path).status_code == 204


def test_a_change_or_a_download_may_be_slow_and_is_sent_once(site, instance):
    instance.frozen_s = 0.6
    answers = [site.post("/rooms/"), site.get("/history.csv"), site.get("/accounts/settings/data/")]
    assert [answer.status_code for answer in answers] == [204] * 3
    assert len(instance.asked) == 3
