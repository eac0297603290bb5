"""Who sees a room's earlier chat and earlier matches."""

import pytest
from django.test import Client

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.chat import ChatScope
from fliperama.contracts.lobby import GetRoom
from fliperama.contracts.matches import GetMatch
from fliperama.services.chat.models import ChatMessage
from tests.services.chat.overviews import overview
from tests.services.stats.results import member
from tests.web.test_matches import play_out
from tests.web.visitors import code_of, messages_in, open_room


class PrivateRoom:
    """A private room with two players and a spectator."""

    def __init__(self):
        self.host, self.friend, self.fan = map(member, ("Ana", "Bia", "Caio"))
        self.path = open_room(self.host, points=1)
        self.chat = f"/chat/room-{code_of(self.path)}/"
        self.friend.post(f"{self.path}join/")
        self.fan.post(f"{self.path}watch/")

    def set_public(self, value):
        assert self.host.post(f"{self.path}options/", {"is_public": value}).status_code == 204

    def say(self, text, **more):
        self.host.post(f"{self.chat}send/", {"text": text, **more})
        return ChatMessage.objects.get(text=text).id

    def newcomer(self, name):
        (client := member(name)).post(f"{self.path}watch/")
        return client

    def start(self):
        self.host.post(f"{self.path}start/")
        outbox.relay()
        return bus.ask(GetRoom(code_of(self.path))).match_id

    def play(self):
        match_id = self.start()
        play_out(bus.ask(GetMatch(self.host.actor, match_id)).fixture, "hard", "easy")
        return f"/m/{match_id}/"


@pytest.fixture
def room(database):
    return PrivateRoom()


def test_what_was_said_in_private_stays_with_those_who_were_there(room):
    secret = room.say("my address is 12 Neon Street")
    room.set_public(1)
    room.say("come over", reply_to=secret)
    stranger = room.newcomer("Dora")
    assert overview(stranger.actor, code_of(room.path)).unread[ChatScope.ROOM] == 1
    assert messages_in(stranger, room.chat) == ["come over"]
    assert "Neon Street" not in stranger.get(room.chat).text
    for query in ("q=address", f"before={secret + 1}"):
        assert messages_in(stranger, f"{room.chat}?{query}") == []
        assert messages_in(room.fan, f"{room.chat}?{query}") == ["my address is 12 Neon Street"]
    assert stranger.post(f"{room.chat}report/{secret}/").status_code == 404
    assert stranger.post(f"{room.chat}send/", {"text": "?", "reply_to": secret}).status_code == 404
    assert messages_in(room.fan, room.chat) == ["my address is 12 Neon Street", "come over"]


def test_each_private_spell_is_hidden_but_not_from_a_friend_who_comes_during_it(room):
    room.set_public(1)
    room.set_public(0)
    room.say("just us again")
    assert messages_in(room.newcomer("Invited"), room.chat) == ["just us again"]
    room.set_public(1)
    assert messages_in(room.newcomer("Stranger"), room.chat) == []


def test_a_spectators_link_outlasts_the_start_of_the_next_match(room):
    first = room.play()
    room.start()
    page = room.fan.get(first)
    assert (page.status_code, f'href="{room.path}"' in page.text) == (200, True)
    assert 'id="rematch"' in room.fan.get(first, headers={"HX-Request": "true"}).text


def test_a_private_match_is_not_opened_to_those_who_come_once_the_room_is_public(room):
    private = room.play()
    room.set_public(1)
    assert room.newcomer("Dora").get(private).status_code == 404
    assert room.fan.get(private).status_code == 200


def test_outside_the_room_only_a_public_matchs_link_leads_to_its_report(room):
    private = room.play()
    room.set_public(1)
    public = room.play()
    room.fan.post(f"{room.path}leave/")
    for visitor in (room.fan, Client()):
        assert visitor.get(public).url == f"{public}report/"
        assert visitor.get(private).status_code == 404
