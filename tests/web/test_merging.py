"""The offer to merge a guest, and what `lobby` and `chat` make of a merge."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.apps import apps
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import FindPlayer, GuestLoggedIn, LookUpNames
from fliperama.contracts.lobby import GetRoom
from fliperama.contracts.social import FriendshipAsked, InvitationSent
from fliperama.services.accounts import players, roles, totp
from fliperama.services.accounts.models import Player, User
from tests.releases.views import totp_code
from tests.services.accounts.steps import PASSWORD, actor_of, log_in
from tests.services.stats.results import deliver, member
from tests.web.merging import Returning
from tests.web.visitors import (
    befriend,
    code_of,
    friend_lists_of,
    inbox_of,
    invite,
    messages_in,
    open_room,
    private_chat,
    set_mute_state,
)


@pytest.fixture
def joao(database, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    return Returning()


@pytest.fixture
def bia(database):
    return member("Bia")


def rows_of(*services):
    models = (model for name in services for model in apps.get_app_config(name).get_models())
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


def mingle(joao, bia):
    """Returns the path of an invitation that waits for the guest."""
    befriend(joao.browser, bia)
    befriend(bia, joao.browser)
    befriend(member("Caio"), joao.browser)
    joao.browser.post(f"{private_chat(bia)}send/", {"text": "good game"})
    joao.browser.get("/chat/")
    open_room(joao.browser)
    return invite(bia, open_room(bia), joao.browser)


def test_the_offer_names_the_guest_and_then_leads_on(joao):
    form = {"login": "João Grilo", "password": PASSWORD}
    offer = joao.browser.post("/accounts/login/?next=/rooms/", form).url
    assert joao.guest.name in joao.browser.get(offer).text
    assert joao.browser.post(offer, {"merge": joao.guest.player_id}).url == "/rooms/"
    assert joao.browser.get("/accounts/merge/?next=//example.org/").url == "/"
    assert bus.ask(FindPlayer(joao.guest.name)) == joao.account.player_id
    joao.browser.post("/accounts/logout/")
    assert actor_of(joao.browser) is None


def test_with_two_step_login_the_offer_comes_only_after_the_code(joao):
    totp.turn_on(User.objects.get(), secret := "A" * 32)
    log_in(joao.browser)
    early = joao.browser.post("/accounts/merge/", {"merge": joao.guest.player_id})
    assert early.url.startswith("/accounts/login/")
    second_step = log_in(joao.browser).url
    code = totp_code(secret)
    offer = joao.browser.post(second_step, {"code": code}).url
    assert joao.guest.name in joao.browser.get(offer).text


@pytest.mark.parametrize("answer", [{}, {"merge": uuid4()}], ids=["no", "another guest"])
def test_declining_moves_nothing_and_the_guest_is_back_after_logging_out(joao, bia, answer):
    mingle(joao, bia)
    before = rows_of("lobby", "chat")
    joao.browser.post(log_in(joao.browser).url, answer)
    outbox.relay()
    assert rows_of("lobby", "chat") == before
    assert joao.guest.name in joao.browser.get("/accounts/settings/").text
    joao.browser.post("/accounts/logout/")
    assert actor_of(joao.browser).player_id == joao.guest.player_id


@pytest.mark.parametrize("obstacle", ["bot", "ban"])
def test_there_is_no_offer_to_a_bot_or_of_a_banned_guest(joao, obstacle):
    if obstacle == "bot":
        User.objects.update(is_bot=True)
    else:
        roles.ban(Player.objects.get(id=joao.guest.player_id))
    assert log_in(joao.browser).url == "/"
    joao.browser.post("/accounts/merge/", {"merge": joao.guest.player_id})
    assert not Player.objects.exclude(merged_into=None).exists()


def test_friends_invitations_and_messages_come_along(joao, bia):
    invitation, old_chat = mingle(joao, bia), private_chat(joao.browser)
    joao.merge()
    deliver(GuestLoggedIn(joao.guest.player_id, joao.account.player_id))
    assert friend_lists_of(joao.home) == {"friends": ["Bia"], "asking": ["Caio"]}
    assert friend_lists_of(bia) == {"friends": ["João Grilo"]}
    assert inbox_of(joao.home) == [("invitation", "pending", "Bia"), ("friendship", "", "Caio")]
    assert joao.home.post(f"{invitation}accept/").status_code == 302
    bia.post(f"{old_chat}send/", {"text": "again?"})
    assert messages_in(joao.home, private_chat(bia)) == ["good game", "again?"]
    held = rows_of("lobby") | rows_of("chat")
    del held["MergedGuest"]
    assert str(joao.guest.player_id) not in repr(held)


def test_news_that_arrives_after_the_merge_reaches_the_account(joao, bia):
    joao.merge()
    guest_id, bia_id = joao.guest.player_id, bia.actor.player_id
    deliver(InvitationSent(uuid4(), "ABCDEF", bia_id, guest_id), FriendshipAsked(guest_id, bia_id))
    assert inbox_of(joao.home) == [("invitation", "pending", "Bia")]
    assert inbox_of(bia) == [("friendship", "", "João Grilo")]


def test_a_block_outweighs_a_mute_in_either_direction(joao, bia):
    caio = member("Caio")
    set_mute_state(bia, joao.home, "muted")
    set_mute_state(bia, joao.browser, "blocked")
    set_mute_state(joao.home, caio, "blocked")
    set_mute_state(joao.browser, caio, "muted")
    joao.merge()
    for other in (bia, caio):
        assert joao.home.post(f"{private_chat(other)}send/", {"text": "hi"}).status_code == 403


def test_nobody_is_left_their_own_friend_or_invited_by_themselves(joao):
    befriend(joao.browser, joao.home)
    invite(joao.home, open_room(joao.home), joao.browser)
    joao.browser.post(f"{private_chat(joao.home)}send/", {"text": "hi"})
    joao.merge()
    assert (friend_lists_of(joao.home), inbox_of(joao.home)) == ({}, [])


@pytest.mark.parametrize(("way", "seat"), [(None, 0), ("watch", 0), ("queue", 1), ("join", 1)])
def test_the_account_ends_up_with_one_seat_in_the_guests_room(joao, way, seat):
    room, me = open_room(joao.browser), joao.account.player_id
    if way:
        joao.home.post(f"{room}{way}/")
    joao.merge()
    after = bus.ask(GetRoom(code_of(room)))
    assert (after.host_id, after.members, after.queue) == (me, (me,), ())
    assert [n for n, each in enumerate(after.seats) if each.occupant] == [seat]
    assert after.seats[seat].occupant.player_id == me


def test_a_merged_guest_keeps_a_name_until_the_account_is_deleted(joao):
    def names():
        return list(bus.ask(LookUpNames(frozenset({joao.guest.player_id}))).values())

    joao.merge()
    Player.objects.update(seen_at=timezone.now() - timedelta(days=30))
    players.clear_unused_guests()
    assert names() == [joao.guest.name]
    joao.home.post("/accounts/settings/delete/", {"password": PASSWORD})
    outbox.relay()
    assert (names(), rows_of("lobby")["MergedGuest"], rows_of("chat")["MergedGuest"]) == (
        [],
        [],
        [],
    )
