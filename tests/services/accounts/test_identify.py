"""The plain SQL that identifies visitors and names players."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import IsLoggedIn, LookUpNames, Role
from fliperama.services.accounts.models import AccessPolicy, Login, Player, User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client

pytestmark = [pytest.mark.usefixtures("database"), pytest.mark.postgresql]


def member():
    return client_as(Role.SPECTATOR, "Ana")


@pytest.mark.parametrize("visitor", [guest_client, member])
def test_identifying_takes_two_queries_and_agrees_with_the_models(
    visitor, django_assert_num_queries
):
    client = visitor()
    User.objects.update(is_bot=True)
    with django_assert_num_queries(2):
        actor = actor_of(client)
    assert actor == Player.objects.get().as_actor(Login.objects.get().id)
    with django_assert_num_queries(1):
        assert bus.ask(IsLoggedIn(actor.login_id))


@pytest.mark.parametrize(
    ("visitor", "change", "keeps_session"),
    [
        (member, lambda: User.objects.update(password="another"), False),
        (member, lambda: User.objects.update(is_active=False), True),
        (member, lambda: Login.objects.all().delete(), False),
        (member, lambda: Session.objects.update(expire_date=timezone.now()), True),
        (guest_client, lambda: Player.objects.update(is_banned_guest=True), True),
        (guest_client, lambda: AccessPolicy.objects.create(admits_guests=False), True),
        (guest_client, lambda: Player.objects.update(user=User.objects.create()), True),
    ],
    ids=["password", "ban", "logout", "expiry", "guest's ban", "no guests", "registered elsewhere"],
)
def test_a_change_in_the_database_counts_at_once(visitor, change, keeps_session):
    client = visitor()
    assert actor_of(client)
    change()
    assert actor_of(client) is None
    assert Session.objects.exists() == keeps_session


def test_a_visit_after_a_minute_updates_the_time_last_seen():
    client, start = guest_client(), timezone.now()
    for model in (Login, Player):
        model.objects.update(seen_at=start - timedelta(seconds=61))
    actor_of(client)
    assert Login.objects.get().seen_at == Player.objects.get().seen_at >= start


def test_names_take_two_queries_and_leave_out_the_deleted(guest, django_assert_num_queries):
    visitor, bot = guest(), actor_of(client_as(Role.PLAYER, "Chicó"))
    User.objects.update(is_bot=True)
    with django_assert_num_queries(2):  # The other is for the arcade's rule on names.
        names = bus.ask(LookUpNames(frozenset({visitor.player_id, bot.player_id, uuid4()})))
    assert names == {visitor.player_id: visitor.name, bot.player_id: "Chicó [BOT]"}
    assert bus.ask(LookUpNames(frozenset({uuid4()}))) == {}
