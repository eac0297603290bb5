import re
import time
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import IsLoggedIn
from fliperama.services.accounts import logins
from fliperama.services.accounts.models import Login
from tests.services.accounts.steps import (
    PASSWORD,
    actor_of,
    code_for,
    follow_reset,
    log_in,
    logged_in,
    registered,
    sockets_closed,
    turn_totp_on,
)

pytestmark = pytest.mark.usefixtures("database", "quick_hashes")
NEW = "striped sun 1984"


def gets_in_with(code):
    client = Client()
    step = log_in(client).url
    assert actor_of(client) is None
    client.post(step, {"code": code})
    return actor_of(client) is not None


def test_a_new_password_needs_the_old_one_and_ends_the_other_logins():
    here, there = registered(), logged_in()
    path = "/accounts/settings/password/"
    assert "not your password" in here.post(path, {"password": "no", "new_password": NEW}).text
    assert here.post(path, {"password": PASSWORD, "new_password": "password"}).status_code == 200
    with sockets_closed(there):
        here.post(path, {"password": PASSWORD, "new_password": NEW})
    assert (bool(actor_of(here)), actor_of(there)) == (True, None)
    assert logged_in(password=NEW)


def test_guessing_the_password_from_an_open_browser_is_slowed():
    client = registered()
    tries = [client.post("/accounts/settings/delete/", {"password": "no"}) for _ in range(11)]
    assert [response.status_code for response in tries] == [200] * 10 + [429]


def test_a_new_email_replaces_the_old_one():
    client, path = registered(), "/accounts/settings/email/"
    registered(name="Chicó", email="chico@example.org")
    taken = client.post(path, {"password": PASSWORD, "email": "CHICO@example.org"})
    assert "Another account has" in taken.text
    client.post(path, {"password": PASSWORD, "email": "Grilo@example.org"})
    assert logged_in(login="grilo@example.org")
    assert log_in(Client(), "joao@example.org").status_code == 200
    assert registered(name="Rosinha", email="joao@example.org")


def test_a_user_sees_their_logins_and_ends_one_but_not_someone_elses():
    here, other = registered(), registered(name="Chicó", email="chico@example.org")
    there = Client(headers={"User-Agent": "Mozilla/5.0 (Android 14) Firefox/130.0"})
    log_in(there)
    login_id = actor_of(there).login_id
    assert "Firefox · Android" in here.get("/accounts/settings/").text
    other.post("/accounts/settings/logins/", {"login": login_id})
    assert bus.ask(IsLoggedIn(login_id))
    with sockets_closed(there):
        here.post("/accounts/settings/logins/", {"login": login_id})
    assert not bus.ask(IsLoggedIn(login_id))
    assert log_in(there).status_code == 302
    here.post("/accounts/settings/logins/", {"login": "others"})
    assert (bool(actor_of(here)), actor_of(there)) == (True, None)


def test_a_login_expires_when_idle_and_use_keeps_it(settings, monkeypatch):
    busy, idle = registered(), logged_in()
    start, step = timezone.now(), timedelta(seconds=settings.LOGIN_IDLE_S * 0.6)
    with sockets_closed(idle):
        for moment in (start + step, start + 2 * step):
            monkeypatch.setattr(timezone, "now", lambda moment=moment: moment)
            assert actor_of(busy)
        assert actor_of(idle) is None
        logins.end_idle_logins()
    assert Login.objects.count() == 1


def test_totp_allows_one_step_of_drift_and_each_code_once(monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    secret = turn_totp_on(registered())
    assert secret not in str(Authenticator.objects.get(type="totp").data)
    tries = [gets_in_with(code_for(secret, steps)) for steps in (-2, 2, -1, 1, 1)]
    assert tries == [False, False, True, True, False]


def test_guessing_totp_codes_is_slowed():
    secret = turn_totp_on(registered())
    assert not any(gets_in_with("x") for _ in range(10))
    assert not gets_in_with(code_for(secret))


def test_turning_totp_off_needs_the_password():
    client = registered()
    turn_totp_on(client)
    client.post("/accounts/settings/totp/", {"password": "no"})
    assert Authenticator.objects.exists()
    client.post("/accounts/settings/totp/", {"password": PASSWORD})
    assert actor_of(logged_in())


def test_with_no_mail_server_the_reset_page_says_so(client):
    assert "has no mail server" in client.get("/accounts/reset/").text


def test_a_reset_link_works_once_and_ends_every_login(client, settings, mailoutbox):
    thief = registered()
    settings.EMAIL_HOST = "127.0.0.1"
    for address in ["nobody@example.org", *["JOAO@example.org"] * 5]:
        assert "on its way" in client.post("/accounts/reset/", {"email": address}).text
    assert "/accounts/reset/" not in mailoutbox.pop(0).body
    assert [mail.to for mail in mailoutbox] == [["joao@example.org"]] * 3
    with sockets_closed(thief):
        assert follow_reset(mailoutbox[0].body, NEW)
    assert not follow_reset(mailoutbox[0].body, "another one 22")
    assert logged_in(password=NEW)


def test_a_reset_link_expires(client, settings, mailoutbox, monkeypatch):
    registered()
    settings.EMAIL_HOST = "127.0.0.1"
    client.post("/accounts/reset/", {"email": "joao@example.org"})
    later = default_token_generator._now() + timedelta(hours=2, minutes=1)
    monkeypatch.setattr(default_token_generator, "_now", lambda: later)
    assert "has expired" in client.get(re.search(r"/accounts/\S+", mailoutbox[0].body)[0]).text


def test_a_mail_server_that_fails_is_reported(client, settings, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError

    settings.EMAIL_HOST = "127.0.0.1"
    monkeypatch.setattr("fliperama.services.accounts.mail.send_mail", refuse)
    registered()
    for _ in range(4):
        page = client.post("/accounts/reset/", {"email": "joao@example.org"})
        assert "could not be sent" in page.text


def test_a_recovery_code_logs_in_once_and_new_codes_replace_the_old():
    client, path = registered(), "/accounts/settings/recovery-codes/"
    turn_totp_on(client)
    assert "codes" not in client.post(path, {"password": "wrong"}).context
    first, second, *_ = client.post(path, {"password": PASSWORD}).context["codes"]
    assert first not in str(list(Authenticator.objects.values("data"))) + client.get(path).text
    assert [gets_in_with(first), gets_in_with(first)] == [True, False]
    newer = client.post(path, {"password": PASSWORD}).context["codes"]
    assert [gets_in_with(second), gets_in_with(newer[0])] == [False, True]
