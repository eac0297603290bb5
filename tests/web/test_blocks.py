"""A block keeps two players apart, whichever of them tries."""

import html
import re

import pytest

from fliperama import bus
from fliperama.bus import registry
from fliperama.contracts import chat
from fliperama.contracts.social import ReportPresence
from tests.services.stats.results import member
from tests.web.visitors import (
    befriend,
    friend_lists_of,
    inbox_of,
    invite,
    open_room,
    private_chat,
    set_mute_state,
)


@pytest.fixture
def ana(database):
    return member("Ana")


@pytest.fixture
def pest(database):
    return member("Pest")


@pytest.fixture(params=["blocker first", "blocked first"])
def pair(request, ana, pest):
    return (ana, pest) if request.param == "blocker first" else (pest, ana)


def test_a_block_hides_a_friend_request_and_who_is_online(ana, pest, pair):
    bus.ask(ReportPresence(frozenset({ana.actor.player_id, pest.actor.player_id})))
    befriend(*pair)
    assert "asking" in friend_lists_of(pair[1])
    assert [kind for kind, _, _ in inbox_of(pair[1])] == ["friendship"]
    set_mute_state(ana, pest, "blocked")
    assert friend_lists_of(ana) == friend_lists_of(pest) == {}
    assert inbox_of(ana) == inbox_of(pest) == []
    assert befriend(*pair[::-1]).status_code == 403


def test_a_block_suspends_a_friendship(ana, pest):
    befriend(ana, pest)
    befriend(pest, ana)
    set_mute_state(ana, pest, "blocked")
    assert friend_lists_of(ana) == friend_lists_of(pest) == {}
    set_mute_state(ana, pest, "none")
    assert friend_lists_of(ana) == {"friends": ["Pest"]}


def test_the_blocker_cannot_write_or_invite_and_is_told_why(ana, pest):
    set_mute_state(ana, pest, "blocked")
    for refused in (
        ana.post(f"{private_chat(pest)}send/", {"text": "and another thing"}),
        ana.post(f"{open_room(ana)}invite/", {"name": "Pest"}),
    ):
        assert (refused.status_code, "You have blocked" in refused.text) == (403, True)


def test_an_invitation_from_before_the_block_is_void(ana, pest, pair):
    host, invitee = pair
    invitation = invite(host, open_room(host), invitee)
    set_mute_state(ana, pest, "blocked")
    assert inbox_of(invitee) == []
    assert invitee.post(f"{invitation}accept/").status_code == 404


def test_quick_match_passes_over_a_blocked_pair(ana, pest, pair):
    set_mute_state(ana, pest, "blocked")
    assert [who.post("/games/pong/seek/").status_code for who in pair * 2] == [204] * 4
    assert member("Bia").post("/games/pong/seek/").status_code == 302


@pytest.mark.parametrize("way", ["join", "watch", "queue"])
def test_neither_enters_a_room_that_the_other_hosts(ana, pest, way):
    anas, pests = (open_room(host, "online:public") for host in (ana, pest))
    set_mute_state(ana, pest, "blocked")
    assert pest.post(f"{anas}{way}/").status_code == 403
    assert "You have blocked that player" in ana.post(f"{pests}{way}/").text


def test_neither_mute_nor_an_old_unmute_button_lifts_a_block(ana, pest):
    def undo_button():
        page = ana.get("/chat/muted/").text
        return html.unescape(re.search(r'action="(/chat/mute/\?player[^"]+)"', page)[1])

    def can_write():
        return pest.post(f"{private_chat(ana)}send/", {"text": "hey"}).status_code == 302

    set_mute_state(ana, pest, "muted")
    unmute = undo_button()
    set_mute_state(ana, pest, "blocked")
    set_mute_state(ana, pest, "muted")
    assert not can_write()
    ana.post(unmute, {"silence": "none"})
    assert not can_write()
    ana.post(undo_button(), {"silence": "none"})
    assert can_write()


def test_games_go_on_while_chat_cannot_say_who_is_blocked(ana, pest, monkeypatch):
    monkeypatch.delitem(registry.handlers, chat.GetBlocks)
    assert pest.post(f"{open_room(ana)}join/").status_code == 302
    assert [who.post("/games/pong/seek/").status_code for who in (ana, pest)] == [204, 302]
