"""Real names fit, namesakes are told apart, and no name passes for a bot or for staff."""

import pytest

from fliperama import bus
from fliperama.contracts.accounts import (
    AdmitGuest,
    ChooseName,
    FindPlayers,
    LookUpNames,
    LookUpUniqueNames,
    Role,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts.models import Player
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, logged_in, register, registered

# ruff: noqa: RUF001
pytestmark = pytest.mark.usefixtures("database")
REAL = [
    "Maria Eduarda dos Santos Albuquerque", "007", "🔥🔥", "👨‍👩‍👧", "José D'Ávila", "李明",
    "محمد علي", "Nguyễn Thị Ánh", "सुनीता", "Lima, Ana", "RED | Ana", "Ana (7B)",
    "Jan Bot", "C#", "<b>Zé</b>", ":)",
]  # fmt: skip
REFUSED = {
    Reason.BAD_NAME: [
        "Hal [BOT]", "Hal ［BOT］", "Ana [2]", "Neon#1234", "x" * 61, "\u3164", "a\0",
        "a" + "\u0316" * 9,
    ],
    Reason.NAME_RESERVED: [
        "Hal (BOT)", "Hal |b0t|", "Admin", "Аdmin 2", "a d m i n", "GM Rui", "Prof. Ana",
        "Deleted player",
    ],
    Reason.NAME_FILTERED: ["sh1t head", "Zé Merda"],
}  # fmt: skip


def named(name):
    return bus.ask(AdmitGuest("192.0.2.1", name)).actor


def shown(*actors):
    names = bus.ask(LookUpNames(frozenset(actor.player_id for actor in actors)))
    return [names[actor.player_id] for actor in actors]


def test_real_names_fit_as_they_were_typed():
    assert shown(*map(named, REAL)) == REAL


def test_a_name_that_would_mislead_or_offend_is_refused_and_makes_no_guest():
    for reason, names in REFUSED.items():
        for name in names:
            with pytest.raises(Refusal) as caught:
                named(name)
            assert caught.value.reason is reason, name
    assert not Player.objects.exists()


def test_namesakes_get_a_number_only_where_they_meet():
    first, second, look_alike, other = map(named, ["Ana", "ana", "Аna", "Bia"])
    assert shown(second, other) == ["ana", "Bia"]
    assert shown(first, second, look_alike, other) == ["Ana [1]", "ana [2]", "Аna [3]", "Bia"]
    account = actor_of(client_as(Role.PLAYER, "Bia"))
    assert shown(other, account) == ["Bia [1]", "Bia"]


def test_whoever_shares_a_name_with_staff_always_has_a_number():
    pupil = named("Gil")
    assert shown(pupil) == ["Gil"]
    teacher = actor_of(client_as(Role.GM, "Gil"))
    assert (shown(pupil), shown(teacher)) == (["Gil [1]"], ["Gil"])
    bus.ask(ChooseName(teacher, "Prof. Gil"))
    assert (shown(pupil), shown(teacher)) == (["Gil [1]"], ["Prof. Gil"])


def test_the_unique_name_still_logs_in_and_finds_its_player():
    account, guests = actor_of(registered()), [named("João Grilo"), named("Ana"), named("Ana")]
    bus.ask(ChooseName(account, "Grilo"))
    assert (actor_of(logged_in()).name, account.unique_name) == ("Grilo", "João Grilo")
    wanted = {"joão grilo": account, "GRILO": account, "Ana [2]": guests[2]}
    wanted[guests[1].unique_name] = guests[1]
    found = bus.ask(FindPlayers(frozenset({*wanted, "Ana"})))
    assert found == {name: who.player_id for name, who in wanted.items()}
    unique = bus.ask(LookUpUniqueNames(frozenset({account.player_id})))
    assert unique == {account.player_id: "João Grilo"}


def test_a_name_is_changed_on_the_profile_page_and_a_login_name_is_filtered_too(client):
    assert "could pass for staff" in register(client, name="Admin").text
    register(client)
    refused = client.post("/accounts/profile/display-name/", {"display_name": "Zé Merda"})
    assert "does not allow" in refused.text
    assert 'value="Zé Merda"' in refused.text
    assert "does not allow" in client.post("/accounts/profile/name/", {"name": "Merda"}).text
    for typed, name in {"  Zé   🔥 ": "Zé 🔥", "": "João Grilo"}.items():
        client.post("/accounts/profile/display-name/", {"display_name": typed})
        assert actor_of(client).name == name
