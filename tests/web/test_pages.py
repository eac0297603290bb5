from uuid import uuid4

import pytest
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs, outbox
from fliperama.contracts.matches import (
    Fixture,
    GetDemo,
    MatchFinished,
    MatchKind,
    Occupant,
    Outcome,
)
from fliperama.contracts.messages import Reason
from fliperama.contracts.social import ReportPresence
from fliperama.frontend.refusals import REFUSALS

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture
def room(client):
    return client.post("/games/pong/rooms/", {"play": "online"}).url


def test_a_room_is_found_however_its_code_is_typed(room):
    code = room.split("/")[2]
    for typed in (code.lower(), f" {code[:3]}-{code[3:]} ", f"http://arcade.local:8000{room}"):
        assert Client().get("/join/", {"code": typed}).url == room


@pytest.mark.parametrize("path", ["/r/NOSUCH/", "/join/?code=nosuch", "/join/", "/join/?code=%00"])
def test_a_wrong_room_code_says_so_and_asks_again(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "Nothing has that code" in response.text
    assert 'name="code"' in response.text


def test_opening_a_link_takes_no_seat_and_a_full_room_says_so(room):
    assert "Take the seat" in Client().get(room).text
    assert Client().post(f"{room}join/").status_code == 302
    third = Client().post(f"{room}join/")
    assert third.status_code == 409
    assert "This room is full. You can watch" in third.text


def test_a_public_room_with_nobody_seated_is_listed_under_its_hosts_name(client):
    room, watcher = client.post("/games/pong/rooms/", {"play": "online:public"}).url, Client()
    watcher.post(f"{room}watch/")
    client.post(f"{room}leave/")
    host = watcher.get(room).context["actor"]
    bus.ask(ReportPresence(frozenset({host.player_id})))
    assert [row["sides"] for row in Client().get("/rooms/").context["rows"]] == [[host.name]]


def test_a_host_at_localhost_is_given_a_link_that_friends_can_open(client, room, settings):
    assert "--lan" in client.get(room, headers={"host": "localhost:8000"}).text
    settings.SHARED_URL = "http://192.168.0.7:8000"
    settings.OTHER_URLS = ["http://10.0.0.7:8000"]
    assert "10.0.0.7" not in client.get(room).text
    page = client.get(room, headers={"host": "localhost:8000"}).text
    assert f'value="http://192.168.0.7:8000{room}"' in page
    assert f"<br>http://10.0.0.7:8000{room}" in page
    assert "--lan" not in page


@pytest.mark.parametrize(
    "form", [{}, {"play": "ai"}, {"play": "ai:godlike"}, {"play": "local", "points": "many"}]
)
def test_a_tampered_form_is_refused(client, form):
    assert client.post("/games/pong/rooms/", form).status_code == 400


def test_a_refusal_reaches_htmx_as_a_notice(room):
    response = Client().post(f"{room}options/", headers={"HX-Request": "true"})
    assert (response.status_code, response["HX-Retarget"]) == (403, "#notices")
    assert response.text.strip() == '<p class="notice">Only the host of the room can do that.</p>'


def test_a_host_who_logs_in_keeps_their_room(client, room):
    account = {"username": "Chicó", "email": "chico@example.org", "password1": "neon horizon"}
    Client().post("/accounts/signup/", account)
    offer = client.post("/accounts/login/", {"login": "Chicó", "password": "neon horizon"}).url
    client.post(offer, {"merge": client.get(offer).context["guest"].id})
    outbox.relay()
    page = client.get(room).context
    assert (page["is_host"], [name for _, _, name, _ in page["seats"]]) == (True, ["Chicó", ""])


def test_a_stranger_at_a_gm_s_page_is_told_to_log_in(database, client):
    response = client.get("/tournaments/new/")
    assert (response.status_code, "Log in first" in response.text) == (403, True)


def test_every_refusal_has_a_message():
    assert set(REFUSALS) == set(Reason)


def test_a_form_from_another_site_is_refused():
    response = Client(enforce_csrf_checks=True).post("/games/pong/rooms/", {"play": "local"})
    assert response.status_code == 403


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/nowhere/"])
def test_every_page_has_a_strict_policy(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_an_unknown_host_name_is_told_what_to_do(client):
    response = client.get("/", headers={"host": "elsewhere.example"})
    assert response.status_code == 400
    assert "--public-url" in response.text


def test_pages_follow_the_browsers_language_until_it_is_switched(client):
    portuguese = {"accept-language": "pt-BR,pt;q=0.9"}
    assert "Contra a IA" in client.get("/", headers=portuguese).text
    client.post("/language/", {"language": "en"})
    assert "Against the AI" in client.get("/", headers=portuguese).text


def test_history_is_paged_and_a_replay_is_for_whoever_has_its_link(client, room):
    player = Occupant(client.get("/").context["actor"].player_id)
    result, occupants = bus.ask(GetDemo("pong")).result, (player, Occupant(bot_level="hard"))
    with transaction.atomic():
        for number in range(26):
            fixture = Fixture(uuid4(), "pong", "duel", {}, MatchKind.AI, occupants)
            outcome = Outcome(timezone.now(), 1, (), result, blobs.put(b"%d" % number))
            bus.publish(MatchFinished(fixture, outcome))
    outbox.relay()
    first, last = (client.get("/history/", {"page": p}).context["summaries"] for p in ("x", "99"))
    assert (len(first), len(last), first[0].match_id) == (25, 1, fixture.match_id)
    assert client.get(f"/m/{fixture.match_id}/replay/").content == b"25"
    assert Client().get(f"/m/{fixture.match_id}/replay/").content == b"25"
    assert Client().get(f"/m/{uuid4()}/replay/").status_code == 404


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out
