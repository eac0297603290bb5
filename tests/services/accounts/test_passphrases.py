"""Nobody chooses a password that others on the network could read."""

import re
from dataclasses import replace
from math import log2

import pytest
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import OfferSetup, Role
from fliperama.services.accounts import passphrases, recovery
from fliperama.services.accounts.models import User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import PASSWORD, log_in, registered

pytestmark = pytest.mark.usefixtures("database")
OWN = "my very own words"
LAN = {"REMOTE_ADDR": "192.168.0.7", "SERVER_NAME": "192.168.0.2"}


@pytest.fixture(autouse=True)
def hosts(settings):
    settings.ALLOWED_HOSTS = ["*"]


def offered(page):
    """The fields that a browser would send back, and the passphrase among them."""
    found = dict(re.findall(r'name="(password1|new_password|\w+_signature)" value="([^"]+)"', page))
    return found, found.get("password1") or found.get("new_password")


def sign_up(phone):
    return "/accounts/signup/", {"username": "João Grilo"}


def set_up(phone):
    return bus.ask(OfferSetup()), {"name": "João Grilo"}


def reset(phone):
    registered()
    return phone.get(recovery.reset_path(User.objects.get())).url, {}


def change(phone):
    registered()
    log_in(phone)
    return "/accounts/settings/password/", {"password": PASSWORD}


@pytest.mark.parametrize("way", [sign_up, set_up, reset, change])
def test_on_a_lan_a_form_gives_out_a_passphrase_and_takes_no_other(way):
    phone = Client(**LAN)
    path, answers = way(phone)
    fields, passphrase = offered(phone.get(path).text)
    own = {"password1": OWN, "new_password": OWN}
    for attempt in (own, fields | own):
        refused = phone.post(path, answers | attempt).text
        assert "the arcade makes the password" in refused
        assert offered(refused)[1] not in (None, OWN, passphrase)
    assert phone.post(path, answers | fields).status_code == 302
    assert log_in(Client(**LAN), password=passphrase).status_code == 302


def test_a_form_that_comes_back_with_an_error_keeps_its_passphrase():
    phone = Client(**LAN)
    fields, _ = offered(phone.get("/accounts/signup/").text)
    assert offered(phone.post("/accounts/signup/", fields).text)[0] == fields


def test_a_passphrase_has_over_50_bits():
    words = passphrases.make().split()
    assert sum(len(word) // 2 for word in words) * log2(len(set(passphrases.SYLLABLES))) > 50


@pytest.mark.parametrize(
    ("public_url", "request_options", "is_exposed"),
    [
        ("", {"HTTP_HOST": "localhost"}, False),
        ("", LAN | {"REMOTE_ADDR": "192.168.0.2"}, False),
        ("", LAN, True),
        ("", LAN | {"HTTP_HOST": "localhost"}, True),
        ("", LAN | {"secure": True}, False),
        ("", {"HTTP_HOST": "localhost", "HTTP_X_FORWARDED_FOR": "192.168.0.7"}, True),
        ("http://arcade.example", {"HTTP_HOST": "localhost"}, True),
        ("http://localhost:8080", {"HTTP_HOST": "localhost:8080"}, False),
        ("http://localhost:8080", LAN, True),
    ],
)
def test_which_connections_are_exposed(settings, public_url, request_options, is_exposed):
    settings.CONFIG = replace(settings.CONFIG, public_url=public_url)
    assert bool(offered(Client().get("/accounts/signup/", **request_options).text)[1]) == is_exposed
    login_page = Client().get("/accounts/login/", **request_options).text
    assert ("could read a password" in login_page) == is_exposed
    assert login_page.count('href="/accounts/device/"') == 1


def test_an_admin_who_trusts_the_network_lets_people_choose():
    policy = {"admits_signups": "on", "trusts_network": "on"}
    client_as(Role.ADMIN, "Dora").post("/accounts/admin/", policy)
    account = {"username": "Ana", "password1": OWN}
    assert Client(**LAN).post("/accounts/signup/", account).status_code == 302
    assert User.objects.named("Ana").check_password(OWN)
