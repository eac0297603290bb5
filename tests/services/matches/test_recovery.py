"""What a player sends after a lost link, about play that the server never heard."""

import asyncio

import pytest

from fliperama.contracts.sockets import CloseCode
from fliperama.runtime.threads import off_loop
from fliperama.services.matches import clock, store, tickets
from fliperama.services.matches.node import MatchNode
from tests.match_socket import MatchSocket
from tests.services.matches.test_host import FakeClient, duel, make_match  # noqa: F401
from tools.harness.arcade import Visitor, start_online_match


async def come_back(match, seat, **ticket):
    actor, client = match.actors[seat], FakeClient()
    signed = tickets.sign(tickets.MatchTicket(match.id, actor.player_id, actor.login_id, **ticket))
    client.listener = await match.node.connect(client, str(match.id), signed)
    return client


@pytest.mark.parametrize("moves_to_another_node", [False, True])
def test_inputs_past_the_stop_count_as_far_as_the_clock_would_have_run(
    duel,  # noqa: F811
    monkeypatch,
    moves_to_another_node,
):
    wall_ms = [0]
    monkeypatch.setattr(clock, "wall_ms", lambda: wall_ms[0])

    async def play():
        left, _ = await duel.begin()
        left.say("act", 1, 0, 0, 0)
        left.listener.closed()
        if moves_to_another_node:
            await duel.node.stop()
            duel.node = MatchNode()
        wall_ms[0] = 2_100 + 600_000  # The count-in, and ten minutes.
        left = await come_back(duel, 0)
        left.say("recover")
        assert await left.hear("received") == ["received", 1, True]
        left.say("act", 2, 0, 599_000, 0)
        assert await left.hear("ack", 2) == ["ack", 2, 0, 599_000, 0]
        left.say("act", 3, 0, 601_000, 0)
        await left.hear("dropped", 3)

    asyncio.run(play())


def test_a_link_that_trickles_is_closed_before_its_late_inputs_become_misses(duel):  # noqa: F811
    async def play():
        left, right = await duel.begin()
        left.say("recover")
        referee, clocks = (match := duel.node.hosts[duel.id].match).referee, match.clocks
        for seat_clock in clocks:
            seat_clock.base_ms += 120_000
        left.say("ready")
        await right.hear("verdict")
        assert (left.code, right.code) == (CloseCode.RETRY, None)
        assert referee.frontiers[0] == 0 < referee.frontiers[1]  # The other is a bot: no journal.

    asyncio.run(play())


def test_a_match_is_stored_as_it_begins_so_that_late_inputs_count_after_a_crash(duel):  # noqa: F811
    async def play():
        await duel.begin()
        assert await off_loop(store.has_begun, duel.id)

    asyncio.run(play())


def test_an_attempt_that_was_given_up_does_not_take_the_seat_from_its_successor(duel):  # noqa: F811
    async def play():
        newer = await come_back(duel, 0, issued_ms=2_000)
        older = await come_back(duel, 0, issued_ms=1_000)
        assert (newer.code, older.code) == (None, CloseCode.BAD_TICKET)
        await come_back(duel, 0, issued_ms=3_000)
        assert newer.code is CloseCode.REPLACED

    asyncio.run(play())


def test_online_pong_takes_no_late_inputs_and_pong_alone_does(arcade):
    host = Visitor(arcade)
    online = start_online_match(host, Visitor(arcade), "pong")
    alone = host.match_in(host.open_room("pong", "ai:easy"))
    for match_id, takes_them in ((online, False), (alone, True)):
        client = MatchSocket(arcade, match_id, host.ticket(match_id))
        with client.socket:
            client.say("recover")
            assert client.hear("received") == ["received", 0, takes_them]
