"""With nothing set but the public URL, deadlines wait while the proxy is down."""

from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from fliperama.contracts.messages import Refusal
from fliperama.runtime import proxy_watch
from fliperama.runtime import uptime as uptime_module
from fliperama.runtime.proxy_watch import ProxyWatch
from fliperama.runtime.uptime import OutageDetector
from tests.browser.test_proxy import CADDYFILE
from tools.cluster.processes import Process, find_program, free_port, is_listening
from tools.harness.arcade import wait_for


class Proxy(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.sites.append(self.headers["Host"])
        if self.server.status:  # Without one, it hangs up.
            self.send_response(self.server.status)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(database):
    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.status, server.sites = 200, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def outages(watch, proxy, *statuses):
    found = []
    for proxy.status in statuses:
        watch.probe()
        found.append(watch.is_down)
    return found


def test_a_proxy_that_has_answered_is_down_while_it_does_not(proxy):
    found = outages(ProxyWatch(proxy.url), proxy, 200, None, 502, 401, None, 200)
    assert found == [False, True, True, False, True, False]


def test_an_address_that_has_never_answered_holds_nothing_up(proxy):
    assert outages(ProxyWatch(proxy.url), proxy, None, None) == [False, False]


def test_an_arcade_that_starts_before_its_proxy_waits_for_it(proxy):
    ProxyWatch(proxy.url).probe()
    assert outages(ProxyWatch(proxy.url), proxy, None, 200) == [True, False]


def test_an_address_that_stays_silent_is_forgotten_until_it_answers_again(proxy, monkeypatch):
    monkeypatch.setattr(proxy_watch, "MAX_OUTAGE_S", 0)
    watch = ProxyWatch(proxy.url)
    assert outages(watch, proxy, 200, None, None, None) == [False, True, False, False]
    assert outages(ProxyWatch(proxy.url), proxy, None) == [False]
    assert outages(watch, proxy, 200, None) == [False, True]


def test_a_public_name_that_is_unreachable_from_here_is_probed_on_this_machine(proxy):
    site = f"127.0.0.2:{proxy.server_port}"  # The proxy does not listen there.
    watch = ProxyWatch(f"http://{site}")
    assert outages(watch, proxy, 404, None, 200, None) == [False, False, False, True]
    assert set(proxy.sites) == {site}


def test_a_proxy_that_answers_on_this_machine_is_up_though_its_name_has_stopped_working(proxy):
    with HTTPServer(("127.0.0.2", proxy.server_port), Proxy) as by_name:
        by_name.status, by_name.sites = 200, []
        Thread(target=by_name.handle_request).start()
        watch = ProxyWatch(f"http://127.0.0.2:{proxy.server_port}")
        watch.probe()
    assert (len(by_name.sites), outages(watch, proxy, 200, None)) == (1, [False, True])


@pytest.mark.cluster
def test_a_real_caddy_with_a_private_certificate_is_watched(proxy, tmp_path):
    url = f"https://arcade.localhost:{(port := free_port())}"
    (tmp_path / "Caddyfile").write_text(CADDYFILE % (url, proxy.server_port))
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    command = [find_program("caddy", "caddy"), "run", "--config", "Caddyfile"]
    caddy = Process(tmp_path / "caddy.log", command, partial(is_listening, port), homes)
    watch = ProxyWatch(url)
    try:
        caddy.start()
        wait_for(lambda: watch.probe() or proxy.sites, "a probe to get through")
        assert not watch.is_down
    finally:
        caddy.stop()
    watch.probe()
    assert watch.is_down


def test_the_arcade_counts_as_down_while_its_public_url_is_silent(proxy, settings, monkeypatch):
    watches = []
    monkeypatch.setattr(ProxyWatch, "start", lambda watch: watches.append(watch))
    monkeypatch.setattr(uptime_module, "CHECK_INTERVAL_S", 0)
    settings.CONFIG = replace(settings.CONFIG, public_url=proxy.url)
    uptime = OutageDetector()
    uptime.watch()
    outages(*watches, proxy, 200, None)
    with pytest.raises(Refusal):
        uptime.check()
    assert uptime.seconds_since_outage == 0
    outages(*watches, proxy, 200)
    uptime.check()
    assert uptime.seconds_since_outage > 0
