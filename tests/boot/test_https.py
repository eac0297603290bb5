import socket
import ssl
from datetime import UTC, datetime

import httpx
import pytest
from websockets.sync.client import connect

from fliperama.boot import uvicorn_internals
from fliperama.boot.https import certificates
from fliperama.boot.https.plain_port import PlainPort
from fliperama.runtime.status_files import CertificateStatus
from tests.backup.commands import python, refusal
from tests.boot.authorities import Pebble, self_signed
from tools.cluster.processes import free_port
from tools.harness.arcade import wait_for

DOMAIN = "arcade.example.org"
ON_LOOPBACK = ("--host", "127.0.0.1")


def trusting(pem):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=pem)
    return context


def serial_at(port, trust):
    with trust.wrap_socket(socket.socket(), server_hostname=DOMAIN) as link:
        link.connect(("127.0.0.1", port))
        return link.getpeercert()["serialNumber"]


def get(arcade, trust, path):
    with httpx.Client(verify=trust, trust_env=False, timeout=30) as client:
        headers = {"host": f"{DOMAIN}:{arcade.port}"}
        return client.get(arcade.url + path, headers=headers, extensions={"sni_hostname": DOMAIN})


def flags_for(pebble, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pebble.own_certificate))
    monkeypatch.setenv("no_proxy", "*")
    places = "--acme-directory", pebble.url, "--http-port", str(pebble.http_port)
    return "--domain", DOMAIN, *places, *ON_LOOPBACK


@pytest.mark.pebble
def test_one_flag_gets_a_certificate_and_sets_all_that_follows(new_arcade, tmp_path, monkeypatch):
    with Pebble(tmp_path) as pebble:
        trust = trusting(pebble.root())
        with new_arcade(*flags_for(pebble, monkeypatch)) as arcade:
            public = f"https://{DOMAIN}:{arcade.port}"
            assert f"{public}/accounts/setup/" in arcade.output
            home, first = get(arcade, trust, "/"), serial_at(arcade.port, trust)
            assert "max-age" in home.headers["strict-transport-security"]
            assert "Secure" in home.headers["set-cookie"]
            plain = httpx.get(f"http://127.0.0.1:{pebble.http_port}/t/?a=1", trust_env=False)
            assert (plain.status_code, plain.headers["location"]) == (308, f"{public}/t/?a=1")
            report = python(arcade.data_dir, "-m", "fliperama", "doctor").stdout
            assert "ok      Server" in report
            assert "ok      Certificate: It is valid for 2" in report
    keys = [path for path in (arcade.data_dir / "certificates").rglob("*") if path.is_file()]
    assert [path.stat().st_mode & 0o077 for path in keys] == [0, 0]
    with arcade:  # The authority is gone, and is not needed.
        assert serial_at(arcade.port, trust) == first


@pytest.mark.pebble
def test_it_renews_while_serving_and_says_when_it_cannot(new_arcade, tmp_path, monkeypatch):
    with Pebble(tmp_path, life_s=9) as pebble:
        trust = trusting(pebble.root())
        trust.verify_flags |= 0x200000  # NO_CHECK_TIME: a busy machine may let one expire.
        with new_arcade(*flags_for(pebble, monkeypatch)) as arcade:
            first = serial_at(arcade.port, trust)
            wait_for(lambda: serial_at(arcade.port, trust) != first, "a new certificate", 60)
            pebble.authority.stop()
            error = wait_for(lambda: CertificateStatus.read(arcade.data_dir).error, "a failure", 60)
            assert "Cannot reach the certificate authority" in error
            assert get(arcade, trust, "/").status_code == 200


@pytest.mark.pebble
def test_a_wrong_or_missing_dns_record_is_named_and_tried_ever_less_often(tmp_path, monkeypatch):
    with Pebble(tmp_path) as pebble:
        monkeypatch.setenv("no_proxy", "*")

        monkeypatch.setattr(certificates, "_sleep_until", (waits := []).append)

        def problem(name):
            with pytest.raises(certificates.CertificateError) as raised:
                certificates.RenewedCertificate(tmp_path, name, pebble.url, {}).start()
            return str(raised.value)

        assert "REQUESTS_CA_BUNDLE" in problem("localhost")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pebble.own_certificate))
        wrong = problem("localhost")  # Nothing listens where the authority looks.
        assert "DNS record of localhost does not lead to port 80" in wrong
        assert "It has 127.0.0.1" in wrong
        pebble.change_dns("set-default-ipv4", ip="")
        for _ in range(3):
            assert "No DNS record of arcade.invalid" in problem("arcade.invalid")
    minutes = [round((moment - datetime.now(UTC)).total_seconds() / 60) for moment in waits[-2:]]
    assert minutes[0] < 6 < minutes[1] <= 15


def test_a_taken_http_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        flags = "--domain", DOMAIN, "--port", 0, "--http-port", port, *ON_LOOPBACK
        line = refusal(tmp_path, "serve", *flags)
    assert f"Port {port} is taken" in line
    assert "--http-port" in line


def test_an_own_certificate_serves_pages_and_sockets_under_its_name(new_arcade, tmp_path):
    chain, key = self_signed(tmp_path, DOMAIN)
    flags = "--tls-cert", str(chain), "--tls-key", str(key), "--http-port", "0", *ON_LOOPBACK
    with new_arcade(*flags) as arcade:
        trust, site = trusting(chain.read_text()), f"{DOMAIN}:{arcade.port}"
        cookies = get(arcade, trust, "/games/pong/").headers.get_list("set-cookie")
        with connect(
            f"wss://{site}/live?language=en",
            sock=socket.create_connection(("127.0.0.1", arcade.port)),
            ssl=trust,
            origin=f"https://{site}",
            additional_headers={"cookie": "; ".join(each.split(";")[0] for each in cookies)},
        ) as link:
            assert link.recv(30).startswith('["hello",')


def test_a_replaced_certificate_is_taken_up_and_a_broken_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(certificates.Thread, "start", lambda _: None)
    monkeypatch.setattr(certificates, "FILE_CHECK_S", 0)
    chain, key = self_signed(tmp_path, DOMAIN)
    files = certificates.CertificateFiles(tmp_path, chain, key)
    listening = files.start()

    def handshake(trust):
        up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
        client = trust.wrap_bio(down, up, server_hostname=DOMAIN)
        server = listening.wrap_bio(up, down, server_side=True)
        for side in (client, server):
            with pytest.raises(ssl.SSLWantReadError):
                side.do_handshake()
        client.do_handshake()

    newer = trusting(self_signed(tmp_path, DOMAIN)[0].read_text())
    with pytest.raises(ssl.SSLCertVerificationError):
        handshake(newer)
    files._wait_and_refresh()
    handshake(newer)
    key.write_text("half written")
    with pytest.raises(certificates.CertificateError, match="is not the key of"):
        files._wait_and_refresh()
    handshake(newer)


def test_a_certificate_for_another_name_or_without_its_key_is_refused(tmp_path):
    chain, key = self_signed(tmp_path, "*.school.example")
    serve = "serve", "--port", 0, "--http-port", free_port(), *ON_LOOPBACK, "--tls-cert", chain
    assert "Give both" in refusal(tmp_path / "data", *serve)
    line = refusal(tmp_path / "data", *serve, "--tls-key", key, "--domain", DOMAIN)
    assert "is for *.school.example" in line


def test_the_plain_port_drops_silent_connections_and_redirects_only_to_the_arcade(monkeypatch):
    monkeypatch.setattr(uvicorn_internals, "FIRST_REQUEST_S", 1)
    listener = socket.create_server(("127.0.0.1", 0))
    PlainPort(f"https://{DOMAIN}").start([listener])

    def answer(request):
        with socket.create_connection(listener.getsockname(), timeout=30) as link:
            link.sendall(request)
            return link.makefile("rb").read().decode()

    assert answer(b"GET / HT") == ""
    redirect = answer(b"GET //elsewhere.example HTTP/1.1\r\nHost: elsewhere.example\r\n\r\n")
    assert f"location: https://{DOMAIN}/" in redirect
