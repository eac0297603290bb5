"""A kind of timeline that the arcade does not have, hosted with no change to the platform."""

import asyncio

import pytest

from fliperama.bus import blobs
from fliperama.contracts.replay import judge, play_back, read_replay
from fliperama.contracts.sockets import CloseCode
from fliperama.contracts.timelines import SeparateTimeline
from fliperama.services.matches import match_state
from fliperama.services.matches.node import MatchNode
from tests.services.matches.test_host import make_match  # noqa: F401
from tests.toy import TOY, Lane, State
from tools.harness.arcade import wait_for

LAST_WAKE_MS = 1300


class LiveTimeline(SeparateTimeline):
    """One clock that stops for nobody. A missing player sits out, and returns at the present."""

    has_one_clock = continues_without_leavers = True
    takes_late_inputs = allows_pause = False
    first_count_in_ms = 0

    def waits_for(self, missing):
        return ()


@pytest.fixture
def trio(make_match, monkeypatch):  # noqa: F811
    monkeypatch.setattr(match_state, "timeline_for", lambda timing, _: LiveTimeline(timing))
    monkeypatch.setattr(match_state, "COUNT_IN_MS", 0)
    return make_match(mode="trio", seed=0)


async def sit_all(trio):
    clients = [await trio.sit(seat) for seat in range(3)]
    for client in clients:
        await client.hear("status", "running")
    return clients


def skip_to_the_end(trio):
    trio.node.hosts[trio.id].match.clocks[0].base_ms += LAST_WAKE_MS


def test_the_clock_stops_for_nobody_and_a_player_comes_back_at_the_present(trio):
    async def play():
        first, _, third = await sit_all(trio)
        clock = trio.node.hosts[trio.id].match.clocks[0]
        running = ["status", "running", 0, clock.runs_from]
        first.say("pause")
        third.listener.closed()
        await first.hear("away", [2])
        third = await trio.sit(2)
        assert await third.hear("status") == running
        third.say("recover")
        assert await third.hear("received") == ["received", 0, False]
        third.say("act", 1, 2, 600_000, 0)
        await third.hear("dropped", 1)

    asyncio.run(play())


@pytest.mark.parametrize("how", ["leaves", "runs out of grace", "leaves before a restart"])
def test_the_others_play_to_a_result_after_a_seat_has_gone(trio, settings, how):
    async def play():
        first, second, third = await sit_all(trio)
        skip_to_the_end(trio)
        for sequence, beat_ms in enumerate([300, 700]):
            first.say("act", sequence, 0, beat_ms, 0)
        if how == "runs out of grace":
            first.listener.closed()
            match = trio.node.hosts[trio.id].match
            await asyncio.to_thread(wait_for, lambda: 0 not in match.referee.players, "the forfeit")
        else:
            first.say("leave")
            assert first.code is CloseCode.DONE
        if how == "leaves before a restart":
            await trio.node.stop()
            trio.node = MatchNode()
            second, third = await trio.sit(1), await trio.sit(2)
        first = await trio.sit(0)
        first.say("act", 3, 0, 1100, 0)
        assert first.code is CloseCode.NOT_YOUR_SEAT
        third.say("act", 1, 2, 1100, 0)
        for client in (second, third):
            client.say("mark", LAST_WAKE_MS)
        await second.hear("end")

    if how == "runs out of grace":
        settings.GRACE_S = 0.05
    asyncio.run(play())
    outcome = trio.outcome()
    assert [seat["hits"] for seat in outcome.result.figures] == [2, 0, 1]
    assert (outcome.gone, outcome.result.ranks) == ((0,), (3, 2, 1))
    game, replay = read_replay(blobs.get(outcome.replay_hash))
    assert play_back(game, replay) == outcome.result


def test_the_match_is_cancelled_when_its_last_player_leaves(trio):
    async def play():
        clients = await sit_all(trio)
        for client in clients:
            client.say("leave")
        await clients[-1].hear("end")

    asyncio.run(play())
    assert (trio.outcome().gone, trio.outcome().result) == ((0, 1, 2), None)


@pytest.mark.parametrize(
    ("hits", "forfeited", "ranks"),
    [((1, 1, 0), (0,), (3, 1, 2)), ((3, 1, 1), (0,), (3, 1, 1)), ((3, 2, 1), (0, 1), (2, 2, 1))],
)
def test_those_who_left_a_match_that_was_played_out_share_the_last_place(hits, forfeited, ranks):
    state = State((), tuple(Lane(0, count, ()) for count in hits))
    assert judge(TOY, state, "trio", forfeited).ranks == ranks
