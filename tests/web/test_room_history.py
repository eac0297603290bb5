"""Who sees a room's earlier chat and earlier matches."""

import pytest
from django.test import Client

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.chat import ChatScope, GetChatOverview
from fliperama.contracts.lobby import GetRoom
from fliperama.contracts.matches import GetMatch
from fliperama.services.chat.models import ChatMessage
from tests.services.stats.results import member
from tests.web.test_matches import play_out
from tests.web.visitors import code_of, lines_in, open_room


class Table:
    """A private room with two players and a spectator."""

    def __init__(self):
        self.host, self.friend, self.fan = map(member, ("Ana", "Bia", "Caio"))
        self.room = open_room(self.host, points=1)
        self.chat = f"/chat/room-{code_of(self.room)}/"
        self.friend.post(f"{self.room}join/")
        self.fan.post(f"{self.room}watch/")

    def set_public(self, value):
        assert self.host.post(f"{self.room}options/", {"is_public": value}).status_code == 204

    def say(self, text, **more):
        self.host.post(f"{self.chat}send/", {"text": text, **more})
        return ChatMessage.objects.get(text=text).id

    def newcomer(self, name):
        (client := member(name)).post(f"{self.room}watch/")
        return client

    def start(self):
        self.host.post(f"{self.room}start/")
        outbox.relay()
        return bus.ask(GetRoom(code_of(self.room))).match_id

    def play(self):
        match_id = self.start()
        play_out(bus.ask(GetMatch(self.host.actor, match_id)).fixture, "hard", "easy")
        return f"/m/{match_id}/"


@pytest.fixture
def table(database):
    return Table()


def test_what_was_said_in_private_stays_with_those_who_were_there(table):
    secret = table.say("my address is 12 Neon Street")
    table.set_public(1)
    table.say("come over", reply_to=secret)
    stranger = table.newcomer("Dora")
    assert bus.ask(GetChatOverview(stranger.actor, code_of(table.room))).unread[ChatScope.ROOM] == 1
    assert lines_in(stranger, table.chat) == ["come over"]
    assert "Neon Street" not in stranger.get(table.chat).text
    assert lines_in(stranger, f"{table.chat}?q=address") == []
    assert lines_in(stranger, f"{table.chat}?before={secret + 1}") == []
    assert stranger.post(f"{table.chat}report/{secret}/").status_code == 404
    assert stranger.post(f"{table.chat}send/", {"text": "?", "reply_to": secret}).status_code == 404
    assert lines_in(table.fan, table.chat) == ["my address is 12 Neon Street", "come over"]


def test_each_private_spell_is_hidden_but_not_from_a_friend_who_comes_during_it(table):
    table.set_public(1)
    table.set_public(0)
    table.say("just us again")
    assert lines_in(table.newcomer("Invited"), table.chat) == ["just us again"]
    table.set_public(1)
    assert lines_in(table.newcomer("Stranger"), table.chat) == []


def test_a_spectators_link_outlasts_the_start_of_the_next_match(table):
    first = table.play()
    table.start()
    page = table.fan.get(first)
    assert (page.status_code, f'href="{table.room}"' in page.text) == (200, True)
    assert 'id="rematch"' in table.fan.get(first, headers={"HX-Request": "true"}).text


def test_a_private_match_is_not_opened_to_those_who_come_once_the_room_is_public(table):
    private = table.play()
    table.set_public(1)
    assert table.newcomer("Dora").get(private).status_code == 404
    assert table.fan.get(private).status_code == 200


def test_outside_the_room_only_a_public_matchs_link_leads_to_its_report(table):
    private = table.play()
    table.set_public(1)
    public = table.play()
    table.fan.post(f"{table.room}leave/")
    for visitor in (table.fan, Client()):
        assert visitor.get(public).url == f"{public}report/"
        assert visitor.get(private).status_code == 404
