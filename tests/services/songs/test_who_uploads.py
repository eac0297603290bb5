"""Who may upload before an admin has chosen, and who is offered the drop zone."""

import json
from dataclasses import replace
from http.client import HTTPConnection

import pytest
from django.test import Client

from fliperama.bus import registry
from fliperama.contracts.accounts import Role
from fliperama.contracts.songs import MB, GetUploadStatus
from fliperama.services.accounts.models import AccessPolicy
from fliperama.services.songs.models import QuotaSettings
from tests.services.songs.library import announce, person, stored_song
from tools.harness.arcade import Visitor

PAGES = ("/songs/", "/games/smasher/")
OWN = {"SERVER_NAME": "192.168.0.7", "HTTP_HOST": "192.168.0.7:8000"}
PHONE = OWN | {"REMOTE_ADDR": "192.168.0.8"}
LOOPBACK = {"SERVER_NAME": "127.0.0.1", "HTTP_HOST": "localhost:8000"}
ONLY_HERE = "only on the computer that runs the arcade. Log in or register first."


@pytest.fixture(autouse=True)
def on_a_lan(settings):
    settings.ALLOWED_HOSTS = ["*"]


def offers(client):
    return ["Choose files" in client.get(page).text for page in PAGES]


def is_told(client, words):
    return offers(client) == [False, False] and all(words in client.get(p).text for p in PAGES)


@pytest.mark.parametrize("origin", [LOOPBACK, OWN | {"REMOTE_ADDR": "192.168.0.7"}])
def test_a_guest_at_the_host_s_computer_may_upload(library, origin):
    guest = Client(**origin)
    assert (offers(guest), announce(guest, {"a": 1}).status_code) == ([True, True], 200)


@pytest.mark.parametrize(
    "origin",
    [
        PHONE,
        PHONE | {"HTTP_HOST": "localhost"},
        LOOPBACK | {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        LOOPBACK | {"HTTP_FORWARDED": "for=192.168.0.8"},
        LOOPBACK | {"HTTP_HOST": "arcade.example.org"},
    ],
)
def test_any_other_guest_may_not_and_is_told_what_to_do(library, origin):
    guest = Client(**origin)
    assert announce(guest, {"a": 1}).status_code == 403
    assert is_told(guest, ONLY_HERE)


def test_behind_a_public_url_a_proxy_that_leaves_no_trace_is_not_the_host(library, settings):
    settings.CONFIG = replace(settings.CONFIG, public_url="http://arcade.example.org")
    assert announce(Client(**LOOPBACK), {"a": 1}).status_code == 403


def test_a_real_server_takes_http_1_0_for_a_bare_proxy(arcade):
    cookie = Visitor(arcade).http.cookies["fliperama_csrf"]
    headers = {"Cookie": f"fliperama_csrf={cookie}", "X-CSRFToken": cookie, "Host": "localhost"}
    statuses = []
    for version in ("HTTP/1.1", "HTTP/1.0"):
        connection = HTTPConnection("127.0.0.1", arcade.port)
        connection._http_vsn_str = version
        connection.request(
            "POST", "/songs/uploads/", json.dumps([{"name": "a", "size": 1}]), headers
        )
        statuses.append(connection.getresponse().status)
        connection.close()
    assert statuses == [200, 403]


def test_a_registered_player_uploads_from_anywhere_within_a_small_quota(ana):
    ana.defaults |= PHONE
    assert [announce(ana, {"a": mb * MB}).status_code for mb in (501, 500)] == [409, 200]


def test_what_an_admin_chose_in_an_earlier_version_holds(library):
    chosen = {
        "uploaders": 0,
        "songs_per_player": 1_000,
        "mb_per_player": 5_000,
        "mb_in_all": 20_000,
    }
    QuotaSettings.objects.create(id=1, quotas=chosen)
    assert announce(Client(**PHONE), {"a": 4_000 * MB}).status_code == 200


def test_nobody_else_who_would_be_refused_is_offered_the_drop_zone(ana):
    assert is_told(person("Sam", Role.SPECTATOR), "Your role in this arcade cannot add songs")
    QuotaSettings.objects.create(id=1, quotas={"songs_per_player": 1})
    assert offers(ana) == [True, True]
    stored_song(ana.actor)
    assert is_told(ana, "Your quota is used up")
    AccessPolicy.objects.update_or_create(id=1, defaults={"admits_guests": False})
    assert is_told(Client(), "Guests cannot add songs in this arcade")


def test_without_the_library_the_game_s_page_still_opens(ana, monkeypatch):
    monkeypatch.delitem(registry.handlers, GetUploadStatus)
    page = ana.get("/games/smasher/").text
    assert ("Choose files" in page, "The built-in songs still play" in page) == (False, True)
