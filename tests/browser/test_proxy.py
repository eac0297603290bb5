"""One machine behind a real Caddy, with a certificate that nothing but the test accepts."""

import os
import re
import subprocess
import sys
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose
from tests.browser.test_accounts import PASSWORD, mailbox, send  # noqa: F401
from tools.cluster.processes import Process, find_program, free_port, is_listening
from tools.harness.arcade import wait_for

CADDYFILE = """{
    admin off
    skip_install_trust
    auto_https disable_redirects
}
%s {
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:%d
}
"""


@pytest.fixture
def public_url(new_arcade, tmp_path, monkeypatch, mailbox):  # noqa: F811
    for name, value in {"HOST": "127.0.0.1", "PORT": mailbox.port, "SECURITY": "none"}.items():
        monkeypatch.setenv(f"FLIPERAMA_MAIL_{name}", str(value))
    port = free_port()
    url = f"https://arcade.localhost:{port}"
    with new_arcade("--public-url", url) as arcade:
        (tmp_path / "Caddyfile").write_text(CADDYFILE % (url, arcade.port))
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        command = [find_program("caddy", "caddy"), "run", "--config", "Caddyfile"]
        caddy = Process(tmp_path / "caddy.log", command, partial(is_listening, port), homes)
        try:
            caddy.start()
            wait_for(lambda: "certificate obtained" in caddy.log.read_text(), "a certificate")
            yield url
        finally:
            caddy.stop()


@pytest.mark.slow  # It starts a proxy and a mail server. test_cluster.py goes through Caddy.
@pytest.mark.browser
@pytest.mark.cluster
def test_logins_sockets_and_mailed_links_work_over_tls(public_url, visit, mailbox):  # noqa: F811
    open_page = partial(visit, ignore_https_errors=True, reduced_motion="reduce")
    page = open_page(f"{public_url}/accounts/signup/")
    send(page, {"Name": "Ana", "E-mail": "ana@example.org", "Password": PASSWORD})
    (confirmation,) = wait_for(lambda: mailbox, "the confirmation")
    page = open_page(re.search(r"http\S+", confirmation.get_content())[0])
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("main")).to_contain_text("is confirmed")
    page.goto(f"{public_url}/accounts/reset/")
    send(page, {"E-mail": "ana@example.org"})
    (mail,) = wait_for(lambda: mailbox[1:], "the reset link")
    link = re.search(r"http\S+", mail.get_content())[0]
    assert link.startswith(f"{public_url}/")
    assert "max-age" in page.goto(link).headers["strict-transport-security"]
    send(page, {"New password": "striped sun 1984"})
    send(page, {"Name or e-mail": "Ana", "Password": "striped sun 1984"})
    expect(page.locator("#who")).to_have_text("Ana")
    cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
    assert cookies == {f"__Host-fliperama_{name}": True for name in ("login", "csrf", "known")}
    script = page.locator("script[type=module]").first.get_attribute("src")
    hsts = "(url) => fetch(url).then(({ headers }) => headers.get('strict-transport-security'))"
    assert "max-age" in page.evaluate(hsts, script)
    choose(page, "Easy")
    expect(page.locator(".result h1")).to_contain_text("wins")
    assert page.goto(f"{public_url}/metrics").status == 403


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    variables = {
        "DJANGO_SETTINGS_MODULE": "fliperama.boot.settings",
        "FLIPERAMA_PUBLIC_URL": "https://arcade.example.org",
        "FLIPERAMA_SECRET_KEY": os.urandom(32).hex(),
        "FLIPERAMA_DATA_DIR": str(tmp_path),
    }
    command = [sys.executable, "-m", "django", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
