"""Links that expire, carry a role or a group, and can be withdrawn."""

import re
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.boot.logs import without_secrets
from fliperama.contracts.access import ChangeAccessRules, SetRole
from fliperama.contracts.accounts import Role
from fliperama.contracts.groups import SetGroupArchived
from fliperama.contracts.invitation_links import (
    ListInvitationLinks,
    MakeInvitationLink,
    WithdrawInvitationLink,
)
from fliperama.contracts.messages import Refusal
from fliperama.contracts.moderation import SetBan
from fliperama.services.accounts import roles
from fliperama.services.accounts.models import Group, InvitationLink, Player, User
from fliperama.services.accounts.models.groups import Card
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client

PAGE = "/accounts/invitations/"


@pytest.fixture
def school(database):
    teacher, head = client_as(Role.GM, "Gil"), client_as(Role.ADMIN, "Ada")
    gm, admin = actor_of(teacher), actor_of(head)
    group = Group.objects.create(name="7B", gm_id=gm.player_id)
    made = bus.ask(MakeInvitationLink(gm, 24, group_id=group.id))
    return SimpleNamespace(**locals(), path=made.path)


def members(school):
    return list(school.group.memberships.values_list("player", flat=True))


def test_a_stranger_joins_a_closed_arcade_and_comes_back_with_their_card(school, client):
    bus.ask(ChangeAccessRules(school.admin, admits_guests=False, admits_signups=False))
    assert "Join <bdi>7B</bdi>" in client.get(school.path).text
    assert "does not allow" in client.post(school.path, {"display_name": "Merda"}).text
    assert (Player.objects.count(), InvitationLink.objects.get().uses) == (2, 0)
    card = re.search(
        r'"card-code"[^>]*>([^<]+)', client.post(school.path, {"display_name": "Ana"}).text
    )
    ana = actor_of(client)
    assert (ana.name, ana.is_guest, members(school)) == ("Ana", False, [ana.player_id])
    assert Player.objects.get(id=ana.player_id).made_by_id == school.gm.player_id
    (tablet := Client()).post("/accounts/card/", {"code": card[1]})
    assert actor_of(tablet).player_id == ana.player_id
    assert client.post(school.path).url == "/"
    assert InvitationLink.objects.get().uses == 1


def test_a_guest_who_accepts_is_the_same_player(school):
    guest = guest_client()
    before = actor_of(guest)
    guest.post(school.path, {"display_name": "Ana"})
    assert (actor_of(guest).player_id, actor_of(guest).is_guest) == (before.player_id, False)
    assert members(school) == [before.player_id]


def test_an_account_joins_without_coming_under_its_gms_logins_or_losing_its_role(school):
    school.head.post(school.path)
    assert members(school) == [school.admin.player_id]
    assert actor_of(school.head).role is Role.ADMIN
    assert Player.objects.get(id=school.admin.player_id).made_by is None


def test_a_link_for_staff_works_once_and_leads_to_a_password(school, client):
    made = school.head.post(PAGE, {"role": Role.GM.value, "hours": 1})
    path = re.search(r"/accounts/invitation/[\w-]+/", made.text)[0]
    assert path not in school.head.get(PAGE).text
    assert without_secrets(path) == "/accounts/invitation/***"
    assert client.post(path, {"display_name": "Prof. Olga"}).url == "/accounts/settings/password/"
    assert actor_of(client).role is Role.GM
    assert Client().get(path).status_code == 404


def test_a_promoted_member_loses_the_logins_that_their_gm_could_have(school, client):
    client.post(school.path, {"display_name": "Ana"})
    bus.ask(SetRole(school.admin, actor_of(client).player_id, Role.GM))
    assert actor_of(client) is None
    assert not Card.objects.exists()


@pytest.mark.parametrize("ending", ["withdrawn", "expired", "archived", "demoted", "banned"])
def test_a_link_stops_working(school, client, ending):
    maker = User.objects.filter(username="Gil")
    {
        "withdrawn": lambda: school.teacher.post(PAGE, {"withdraw": school.made.link.id}),
        "expired": lambda: InvitationLink.objects.update(expires_at=timezone.now()),
        "archived": lambda: Group.objects.update(archived_at=timezone.now()),
        "demoted": lambda: maker.update(role=Role.PLAYER),
        "banned": lambda: maker.update(is_active=False),
    }[ending]()
    assert client.post(school.path, {"display_name": "Ana"}).status_code == 404
    assert (members(school), bus.ask(ListInvitationLinks(school.admin))) == ([], [])


@pytest.mark.parametrize("ending", ["archived", "demoted", "banned"])
def test_a_link_that_has_stopped_does_not_come_back(school, client, ending):
    admin, gm = school.admin, school.gm.player_id
    for is_ended in (True, False):
        requests = {
            "archived": SetGroupArchived(admin, school.group.id, is_ended),
            "demoted": SetRole(admin, gm, Role.PLAYER if is_ended else Role.GM),
            "banned": SetBan(admin, gm, is_ended),
        }
        bus.ask(requests[ending])
    assert client.get(school.path).status_code == 404


def test_a_groups_link_does_not_undo_a_demotion(school):
    spectator = client_as(Role.SPECTATOR, "Sol")
    spectator.post(school.path)
    assert members(school) == [actor_of(spectator).player_id]
    assert actor_of(spectator).role is Role.SPECTATOR


def test_a_banned_guest_does_not_get_in(school):
    guest = guest_client()
    roles.ban(Player.objects.get(id=actor_of(guest).player_id))
    assert guest.post(school.path, {"display_name": "Ana"}).status_code == 403


def test_a_gm_invites_only_players_and_only_to_their_own_groups(school):
    other = actor_of(client_as(Role.GM, "Olga"))
    for request in (
        MakeInvitationLink(school.gm, 1),
        MakeInvitationLink(school.gm, 1, Role.GM, school.group.id),
        MakeInvitationLink(other, 1, group_id=school.group.id),
        WithdrawInvitationLink(other, school.made.link.id),
    ):
        with pytest.raises(Refusal):
            bus.ask(request)
    assert bus.ask(ListInvitationLinks(other)) == []
    assert client_as(Role.PLAYER, "Pia").get(PAGE).status_code == 403
