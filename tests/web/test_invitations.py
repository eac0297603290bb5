"""An invitation ends when there is nothing left to accept."""

import pytest

from fliperama.bus import outbox
from fliperama.web.chat.notifications import Notifications
from tests.services.stats.results import member
from tests.web.live.pages import fetched
from tests.web.visitors import inbox_of, invite, open_room


@pytest.fixture
def invited(database):
    host, friend = member("Ana"), member("Bia")
    room = open_room(host)
    return host, friend, room


def test_an_invitation_is_cancelled_when_its_room_closes(invited):
    host, friend, room = invited
    invitation = invite(host, room, friend)
    assert "Accept" in fetched(Notifications(), friend.actor)
    host.post(f"{room}leave/")
    outbox.relay()
    assert "Accept" not in fetched(
        Notifications(), friend.actor
    )  # Reading the inbox would clear it.
    assert inbox_of(friend) == [("invitation", "cancelled", "Ana")]
    assert "was cancelled" in friend.get("/inbox/").text
    assert "was cancelled" in friend.post(f"{invitation}accept/").text
    assert inbox_of(host) == []


def test_coming_in_by_the_link_accepts_the_invitation(invited):
    host, friend, room = invited
    invite(host, room, friend)
    friend.post(f"{room}join/")
    assert inbox_of(friend) == [("invitation", "accepted", "Ana")]
    assert inbox_of(host) == [("answer", "accepted", "Bia")]


def test_removing_a_spectator_cancels_their_invitation(invited):
    host, friend, room = invited
    friend.post(f"{room}watch/")
    invite(host, room, friend)
    host.post(f"{room}remove/{friend.actor.player_id}/")
    assert inbox_of(friend) == [("invitation", "cancelled", "Ana")]
