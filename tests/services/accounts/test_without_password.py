"""A member who has no password confirms changes by typing their login name."""

import pytest
from django.test import Client

from fliperama.contracts.accounts import Role
from fliperama.services.accounts import players
from fliperama.services.accounts.groups.accounts import give_account
from fliperama.services.accounts.models import User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import PASSWORD, actor_of, logged_in

CONFIRMED = {"login_name": "joão"}


@pytest.fixture
def member(database):
    player, client = players.create(), Client()
    player.display_name = "João"
    client.force_login(give_account(player, actor_of(client_as(Role.GM, "Gil")).player_id))
    return client


@pytest.mark.parametrize("page", ["password", "email", "totp", "delete"])
def test_a_page_tells_the_login_name_and_does_nothing_without_it(member, page):
    answers = {"login_name": "Gil", "new_password": PASSWORD}
    text = member.post(f"/accounts/settings/{page}/", answers).text
    assert "Your login name is “João”" in text
    assert "That is not your login name" in text
    assert "Current password" not in text


def test_a_member_adds_an_address_a_token_and_then_a_password(member):
    assert "Set a password" in member.get("/accounts/settings/").text
    member.post("/accounts/settings/email/", CONFIRMED | {"email": "joao@example.org"})
    assert member.post("/accounts/tokens/", CONFIRMED | {"name": "Mine"}).context["secret"]
    member.post("/accounts/settings/password/", CONFIRMED | {"new_password": PASSWORD})
    assert actor_of(logged_in(login="joao@example.org")).player_id == actor_of(member).player_id
    assert "Current password" in member.post("/accounts/settings/delete/", CONFIRMED).text


def test_a_member_cannot_become_a_bot_but_can_leave(member):
    assert "stays a person" in member.post("/accounts/tokens/bot/", CONFIRMED).text
    assert not actor_of(member).is_bot
    member.post("/accounts/settings/delete/", CONFIRMED)
    assert User.objects.named("João") is None
