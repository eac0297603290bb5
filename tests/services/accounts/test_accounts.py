import pytest
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest, Identify
from fliperama.contracts.messages import Refusal
from fliperama.services.accounts import identity
from fliperama.services.accounts.models import Player, User

pytestmark = pytest.mark.usefixtures("database")
PASSWORD = "neon horizon 88"


def actor_of(client):
    return client.get("/").context["actor"]


def register(client, name="João Grilo", email="joao@example.org", password=PASSWORD):
    form = {"username": name, "email": email, "password1": password}
    return client.post("/accounts/signup/", form)


def log_in(client, login, password=PASSWORD):
    return client.post("/accounts/login/", {"login": login, "password": password})


def test_looking_stores_nothing_and_playing_makes_a_guest(client):
    assert (actor_of(client), Player.objects.count()) == (None, 0)
    client.post("/games/pong/rooms/", {"play": "local"})
    assert actor_of(client).is_guest
    assert client.cookies["fliperama_login"]["httponly"]


def test_a_guest_who_registers_stays_the_same_player_under_a_new_cookie(client):
    client.post("/games/pong/rooms/", {"play": "local"})
    guest, old_cookie = actor_of(client), client.cookies["fliperama_login"].value
    register(client)
    player = actor_of(client)
    assert (player.player_id, player.name, player.is_guest) == (
        guest.player_id,
        "João Grilo",
        False,
    )
    assert bus.ask(Identify(old_cookie)) is None


@pytest.mark.parametrize("login", ["João Grilo", "JOÃO GRILO", "Joao@Example.org"])
def test_a_player_logs_out_and_in_again_by_name_or_email(client, login):
    register(client)
    player_id = actor_of(client).player_id
    client.post("/accounts/logout/")
    assert actor_of(client) is None
    client.post("/games/pong/rooms/", {"play": "local"})
    log_in(client, login)
    assert actor_of(client).player_id == player_id
    assert User.objects.get().password.startswith("argon2")


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("username", {"name": "JOÃO  grilo"}),
        ("username", {"name": "Joa\u0303o Grilo"}),
        ("username", {"name": "Turbo#1234"}),
        ("username", {"name": "<b>x</b>"}),
        ("username", {"name": "a\u202eb"}),
        ("username", {"name": "..."}),
        ("username", {"name": "x" * 25}),
        ("email", {"email": "JOAO@example.org"}),
        ("password1", {"password": "password"}),
    ],
)
def test_a_bad_registration_says_which_field_is_wrong(client, field, changes):
    register(Client())
    response = register(client, **{"name": "Chicó", "email": "chico@example.org", **changes})
    assert list(response.context["form"].errors) == [field]
    assert User.objects.count() == 1


def test_thirty_people_register_from_one_address():
    for number in range(30):
        assert register(Client(), f"p{number}", f"p{number}@example.org").status_code == 302


def test_wrong_passwords_lock_out_only_that_name_at_that_address():
    register(Client())
    register(Client(), "Chicó", "chico@example.org")
    for _ in range(10):
        log_in(Client(), "João Grilo", "a guess")
    assert log_in(Client(), "João Grilo").status_code == 200
    assert log_in(Client(), "Chicó").status_code == 302
    assert log_in(Client(REMOTE_ADDR="192.0.2.9"), "João Grilo").status_code == 302


def test_one_address_cannot_make_guests_without_end(monkeypatch):
    monkeypatch.setattr(identity, "GUESTS_A_MINUTE_AN_ADDRESS", 1)
    monkeypatch.setattr(identity.time, "time", lambda: 2e9)
    bus.ask(AdmitGuest("192.0.2.1"))
    bus.ask(AdmitGuest("192.0.2.2"))
    with pytest.raises(Refusal, match="too_fast"):
        bus.ask(AdmitGuest("192.0.2.1"))
