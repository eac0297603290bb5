"""Personal tokens, and bot accounts."""

import re
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import (
    FindPlayers,
    IdentifyToken,
    IsLoggedIn,
    LookUpNames,
    Role,
    login_topic,
)
from fliperama.contracts.messages import Refusal
from fliperama.services.accounts import limits, players, recovery, roles
from fliperama.services.accounts.models import Token, User
from tests.services.accounts.steps import PASSWORD, actor_of, follow_reset, register, registered

pytestmark = pytest.mark.usefixtures("database", "quick_hashes")


def make(client, name="Scoreboard", password=PASSWORD):
    page = client.post("/accounts/tokens/", {"name": name, "password": password}).text
    return found[0] if (found := re.search(r"flp_[\w-]{43}", page)) else None


@contextmanager
def sockets_told(actor):
    told = []
    stop = bus.subscribe(login_topic(actor.login_id), told.append)
    yield told
    stop()


def test_a_token_is_shown_once_and_never_stored():
    client = registered()
    secret = make(client, "<b>Scoreboard</b>")
    assert bus.ask(IdentifyToken(secret)).player_id == actor_of(client).player_id
    page, export = client.get("/accounts/tokens/").text, client.post("/accounts/settings/data/")
    assert "&lt;b&gt;Scoreboard" in page
    assert [token["name"] for token in export.json()["account"]["tokens"]] == ["<b>Scoreboard</b>"]
    assert secret not in page + export.text + str(list(Token.objects.values()))
    assert Token.objects.get().digest not in export.text


def test_a_token_takes_the_password_a_name_and_a_free_place():
    client = registered()
    assert [make(client, password="wrong"), make(client, ""), make(client, "x" * 41)] == [None] * 3
    assert [bool(make(client)) for _ in range(11)] == [True] * 10 + [False]
    assert Token.objects.count() == 10


def test_reloading_the_page_of_a_new_token_makes_no_second_one():
    client = registered()

    def fill_in():
        key = re.findall(r'"csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[-1]
        return {"csrfmiddlewaretoken": key, "name": "Scoreboard", "password": PASSWORD}

    path = "/accounts/tokens/"
    form = fill_in()
    first, reloaded = (client.post(path, form) for _ in range(2))
    assert (Token.objects.count(), reloaded.context["secret"]) == (1, "")
    assert "That token was made already" in reloaded.text
    assert bus.ask(IdentifyToken(first.context["secret"]))
    assert client.post(path, fill_in()).context["secret"]


ENDINGS = {
    "revoking": lambda client, user: client.post(
        "/accounts/tokens/revoke/", {"token": user.tokens.get().id}
    ),
    "a ban": lambda client, user: roles.ban(user.player),
    "deletion": lambda client, user: players.delete(user.player),
    "a new password": lambda client, user: client.post(
        "/accounts/settings/password/", {"password": PASSWORD, "new_password": "other sunset 99"}
    ),
    "a reset": lambda client, user: follow_reset(recovery.reset_path(user), "other sunset 99"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_token_that_ends_stops_working_and_closes_its_sockets(ending):
    client = registered()
    secret = make(client)
    actor = bus.ask(IdentifyToken(secret))
    assert bus.ask(IsLoggedIn(actor.login_id))
    with sockets_told(actor) as told:
        ENDINGS[ending](client, User.objects.get())
    assert told == ['{"type":"LoginEnded"}']
    assert not Token.objects.exists()
    assert not bus.ask(IsLoggedIn(actor.login_id))
    with pytest.raises(Refusal, match="bad_token"):
        bus.ask(IdentifyToken(secret))


def test_a_token_follows_its_owners_role():
    secret = make(registered())
    with sockets_told(bus.ask(IdentifyToken(secret))) as told:
        roles.set_role(User.objects.get(), Role.SPECTATOR)
    assert told == ['{"type":"LoginEnded"}']
    assert bus.ask(IdentifyToken(secret)).role is Role.SPECTATOR


def test_nobody_revokes_anothers_token():
    make(registered())
    other = registered(name="Chicó", email="chico@example.org")
    other.post("/accounts/tokens/revoke/", {"token": Token.objects.get().id})
    assert Token.objects.exists()


def test_a_token_has_so_many_requests_a_minute(monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setattr(limits, "REQUESTS_PER_TOKEN", replace(limits.REQUESTS_PER_TOKEN, times=3))
    client = registered()
    secret, other = make(client), make(client)
    for _ in range(2):
        for _ in range(3):
            bus.ask(IdentifyToken(secret))
        with pytest.raises(Refusal, match="too_fast"):
            bus.ask(IdentifyToken(secret))
        bus.ask(IdentifyToken(other))
        assert {token.used_at for token in Token.objects.all()} == {now}
        now += timedelta(minutes=1)


def test_a_bot_is_labelled_and_is_found_with_or_without_its_label():
    client, person = registered(name="Hal"), registered(name="Dave", email="dave@example.org")
    client.post("/accounts/tokens/bot/", {"password": "wrong"})
    assert not actor_of(client).is_bot
    client.post("/accounts/tokens/bot/", {"password": PASSWORD})
    client.post("/accounts/profile/name/", {"name": "Hal 9000"})
    hal = actor_of(client).player_id
    assert bus.ask(LookUpNames(frozenset({hal}))) == {hal: "Hal 9000 [BOT]"}
    assert "Hal 9000 [BOT]" in client.get("/").text
    assert 'value="Hal 9000"' in client.get("/accounts/profile/").text
    found = bus.ask(FindPlayers(frozenset({"hal 9000", "HAL 9000 [bot]", "Dave", "Dave [BOT]"})))
    assert found == {"hal 9000": hal, "HAL 9000 [bot]": hal, "Dave": actor_of(person).player_id}


@pytest.mark.parametrize("name", ["Hal [BOT]", "Hal \uff3bBOT\uff3d"])
def test_no_chosen_name_has_the_label(name):
    assert list(register(Client(), name=name).context["form"].errors) == ["username"]
    assert not User.objects.exists()
