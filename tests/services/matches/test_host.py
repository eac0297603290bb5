"""The host on a real database, with its waits shortened. `test_sockets.py` has the real server."""

import asyncio
import gc
import json
import threading
import weakref
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import InternalError, transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs, outbox
from fliperama.bus.local import LocalTransport
from fliperama.contracts import timelines
from fliperama.contracts.catalogue import games
from fliperama.contracts.matches import (
    AbsenceRule,
    Fixture,
    GetMatch,
    IssueTicket,
    LocateMatch,
    MatchCalledOff,
    MatchKind,
    MatchRequested,
    Occupant,
)
from fliperama.contracts.replay import play_back, read_replay
from fliperama.contracts.sockets import CloseCode
from fliperama.runtime.threads import off_loop
from fliperama.runtime.uptime import OutageDetector
from fliperama.services.matches import (
    attendance,
    checkpoint_batches,
    grace,
    handlers,
    lag_allowance,
    leases,
    match_state,
    store,
    tickets,
)
from fliperama.services.matches.models import InputBatch, Lease, Match
from fliperama.services.matches.node import MatchNode
from tests.toy import TOY
from tools.harness.arcade import wait_for


class FakeClient:
    """Stands in for a `Socket`, and for the browser at its far end."""

    def __init__(self):
        self.heard = asyncio.Queue()
        self.code = None

    def send(self, text):
        self.heard.put_nowait(json.loads(text))

    def send_together(self, texts):
        for text in texts:
            self.send(text)

    def close(self, code):
        self.code = self.code or code

    def say(self, *message):
        self.listener.received(json.dumps(message))

    async def hear(self, *start):
        async with asyncio.timeout(20):
            while (message := await self.heard.get())[: len(start)] != list(start):
                pass
        return message


class ToyMatch:
    """A stored match of the toy game, and a node to host it."""

    def __init__(self, actors, rival=None, mode="duel", **fields):
        self.actors, self.node = actors, MatchNode()
        occupants = Occupant(actors[0].player_id), rival or Occupant(actors[1].player_id)
        occupants += tuple(Occupant(a.player_id) for a in actors[2 : TOY.mode(mode).seats])
        self.id = uuid4()
        with transaction.atomic():
            fixture = Fixture(
                self.id, "tap", mode, {"beats": 3}, MatchKind.ONLINE, occupants, **fields
            )
            bus.publish(MatchRequested(fixture))
        outbox.relay()

    async def connect(self, seat, **rights):
        actor, client = self.actors[seat], FakeClient()
        ticket = tickets.sign(
            tickets.MatchTicket(self.id, actor.player_id, actor.login_id, **rights)
        )
        client.listener = await self.node.connect(client, str(self.id), ticket)
        return client

    async def sit(self, seat):
        client = await self.connect(seat)
        client.say("ready")
        return client

    async def begin(self):
        clients = [await self.sit(0), await self.sit(1)]
        await clients[0].hear("status", "running")
        return clients

    async def reach(self, client, time):
        """Mark a time as soon as the host's clock allows it."""
        await asyncio.sleep((time + match_state.COUNT_IN_MS) / 1000)
        client.say("mark", time)

    def outcome(self):
        return bus.ask(GetMatch(self.actors[0], self.id)).outcome


@pytest.fixture
def make_match(guest, monkeypatch):
    monkeypatch.setitem(games(), TOY.id, TOY)
    monkeypatch.setattr(attendance, "MISSING_AFTER_MS", 60_000)
    monkeypatch.setattr(timelines, "MIN_SILENCE_MS", 60_000)
    return lambda **fields: ToyMatch([guest(), guest(), guest()], **fields)


@pytest.fixture
def duel(make_match):
    return make_match()


@pytest.mark.postgresql
def test_the_toy_is_hosted_to_a_result_with_no_change_to_the_platform(duel):
    async def play():
        left, right = await duel.begin()
        await asyncio.sleep((1400 + match_state.COUNT_IN_MS) / 1000)
        beats = (await right.hear("snapshot"))[1]["beats"]
        left.say("act", 1, 0, beats[1], 0)
        assert await right.hear("relay") == ["relay", 0, beats[1], 0]
        for client in (left, right):
            client.say("mark", 1400)
        await left.hear("end")

    asyncio.run(play())
    game, replay = read_replay(blobs.get(duel.outcome().replay_hash))
    assert replay.result.figures == ({"hits": 1}, {"hits": 0})
    assert play_back(game, replay) == replay.result == duel.outcome().result


@pytest.mark.parametrize(
    ("fields", "ranks"),
    [
        ({}, (1, 2)),
        ({"on_absence": AbsenceRule.CANCEL}, None),
        ({"on_absence": AbsenceRule.CANCEL, "is_rated": True}, (1, 2)),
        ({"on_absence": AbsenceRule.SUBSTITUTE, "is_rated": True}, (1, 2)),
    ],
)
def test_a_player_who_stays_away_forfeits_unless_a_casual_room_cancels(
    make_match, settings, fields, ranks
):
    async def play():
        left, right = await duel.begin()
        right.listener.closed()
        await left.hear("end")

    settings.GRACE_S, duel = 0.05, make_match(**fields)
    asyncio.run(play())
    outcome = duel.outcome()
    assert (outcome.gone, outcome.result and outcome.result.ranks) == ((1,), ranks)
    assert [(entry.seat, entry.away_ms) for entry in outcome.disconnections] == [(1, None)]


def test_the_ai_substitutes_and_the_player_who_comes_back_can_only_watch(make_match, settings):
    async def play():
        left, right = await duel.begin()
        right.listener.closed()
        await left.hear("lineup")
        right = await duel.sit(1)
        right.say("act", 1, 1, 0, 0)
        assert right.code is CloseCode.NOT_YOUR_SEAT
        await duel.reach(left, 1400)
        await left.hear("end")

    settings.GRACE_S, duel = 0.05, make_match(on_absence=AbsenceRule.SUBSTITUTE)
    asyncio.run(play())
    outcome = duel.outcome()
    assert [change.occupant.bot_level for change in outcome.substitutions] == ["sharp"]
    game, replay = read_replay(blobs.get(outcome.replay_hash))
    assert play_back(game, replay) == outcome.result
    assert {move.seat for move in replay.inputs} == {1}


def test_a_match_that_every_player_has_left_is_cancelled_whatever_the_rule(make_match, settings):
    async def play():
        clients, spectator = await duel.begin(), await duel.sit(2)
        spectator.say("volunteer", True)
        for client in clients:
            client.listener.closed()
        await spectator.hear("end")

    settings.GRACE_S, duel = 0.05, make_match(on_absence=AbsenceRule.SUBSTITUTE)
    asyncio.run(play())
    assert (duel.outcome().result, duel.outcome().substitutions) == (None, ())


def test_a_match_that_a_player_never_came_to_is_cancelled(duel, monkeypatch, settings):
    async def play():
        await (await duel.sit(0)).hear("end")

    monkeypatch.setattr(grace, "ARRIVAL_MS", 50)
    settings.GRACE_S = 0.05
    asyncio.run(play())
    assert (duel.outcome().gone, duel.outcome().result) == ((1,), None)


def test_a_short_wait_for_arrival_spares_a_player_who_is_still_loading(make_match):
    async def play():
        await (await absent.sit(0)).hear("end")
        await loading.sit(0)
        await loading.connect(1)
        await (await also_absent.sit(0)).hear("end")

    absent, loading, also_absent = (make_match(connect_within_s=1) for _ in range(3))
    asyncio.run(play())
    assert (absent.outcome().gone, absent.outcome().result) == ((1,), None)
    assert loading.outcome() is None


def test_a_deserted_match_is_cancelled_when_its_time_is_up(duel):
    handlers.cancel_deserted_matches()
    assert duel.outcome() is None
    Match.objects.update(expires_at=timezone.now())
    handlers.cancel_deserted_matches()
    assert (duel.outcome().gone, duel.outcome().result) == ((0, 1), None)


def test_a_milestone_is_saved_before_it_is_announced(duel):
    async def play():
        left, _ = await duel.begin()
        await duel.reach(left, 500)
        _, frontiers = await left.hear("verdict")
        saved = await off_loop(store.load, duel.id)
        assert json.loads(saved.checkpoint)["frontiers"] == frontiers == [500, 0]

    asyncio.run(play())


def test_a_milestone_that_cannot_be_saved_is_not_announced(duel, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    async def play():
        left, _ = await duel.begin()
        monkeypatch.setattr(checkpoint_batches, "save", full_disk)
        await duel.reach(left, 500)
        await asyncio.gather(*duel.node._runs)
        assert left.code is CloseCode.RETRY
        assert "verdict" not in [left.heard.get_nowait()[0] for _ in range(left.heard.qsize())]

    asyncio.run(play())
    assert duel.outcome() is None


def test_a_slow_save_stops_the_clock_and_the_match_resumes_with_a_count_in(duel, monkeypatch):
    disk, save = threading.Event(), checkpoint_batches.save

    async def play():
        left, _ = await duel.begin()
        await duel.reach(left, 500)
        match = duel.node.hosts[duel.id].match
        await asyncio.to_thread(
            wait_for, lambda: match.clocks[0].runs_from is None, "the clock to stop"
        )
        disk.set()
        await left.hear("verdict")
        await left.hear("snapshot")
        await left.hear("status", "running")

    monkeypatch.setitem(games(), TOY.id, replace(TOY, timing=replace(TOY.timing, shared=True)))
    monkeypatch.setattr(match_state, "SLOW_SAVE_S", 0.01)
    monkeypatch.setattr(checkpoint_batches, "save", lambda *saved: disk.wait(20) and save(*saved))
    asyncio.run(asyncio.wait_for(play(), 20))


def test_an_input_can_carry_a_ping_and_a_mark_and_only_then_is_its_answer_longer(duel):
    async def play():
        left, _ = await duel.begin()
        referee = duel.node.hosts[duel.id].match.referee
        left.say("act", 1, 0, 0, 0)
        assert await left.hear("ack") == ["ack", 1, 0, 0, 0]
        left.say("act", 2, 0, 0, 0, 40)
        assert (await left.hear("ack"), referee.frontiers[0]) == (["ack", 2, 0, 0, 0], 40)
        left.say("ping", 1, 0)
        left.say("act", 3, 0, 40, 0, None, 80)
        left.say("ping", 2, 80)
        before, carried, after = [(await left.hear(kind))[-1] for kind in ("echo", "ack", "echo")]
        assert before <= carried <= after
        left.say("act", 4, 0, 40, 0, None, 120)
        assert referee.allowances[0].one_way_ms == 60

    asyncio.run(play())


def test_on_a_shared_timeline_only_a_milestone_waits_to_be_saved(duel, monkeypatch):
    async def play():
        left, right = await duel.begin()
        match = duel.node.hosts[duel.id].match
        first, second, _ = match.referee.state.beats
        match.clocks[0].start(second + 100, count_in_ms=0)

        def verdicts():
            heard = [right.heard.get_nowait() for _ in range(right.heard.qsize())]
            return [message[1] for message in heard if message[0] == "verdict"]

        left.say("act", 1, 0, first, 0, first + 100)
        assert verdicts() == [[first + 100, 0]]
        left.say("mark", second + 100)
        assert verdicts() == []
        _, frontiers = await right.hear("verdict")
        saved = await off_loop(store.load, duel.id)
        assert json.loads(saved.checkpoint)["frontiers"] == frontiers == [second + 100, 0]

    monkeypatch.setitem(games(), TOY.id, replace(TOY, timing=replace(TOY.timing, shared=True)))
    monkeypatch.setattr(lag_allowance, "QUOTA_MS", 10_000)
    asyncio.run(play())


def test_coming_back_earns_no_new_inputs(duel):
    async def play():
        left, _ = await duel.begin()
        for sequence in range(256):
            left.say("act", sequence, 0, 0, 0)
        assert left.code is None
        await duel.node.stop()
        duel.node = MatchNode()
        left = await duel.sit(0)
        left.say("act", 0, 0, 0, 0)
        assert left.code is CloseCode.FLOODING

    asyncio.run(play())


def test_a_full_node_sends_a_new_match_away_and_keeps_it_until_there_is_room(duel, guest, settings):
    settings.MAX_MATCHES = 1
    late = ToyMatch([guest(), guest()])
    late.node = duel.node
    Match.objects.filter(id=late.id).update(expires_at=timezone.now())

    async def play():
        left, _ = await duel.begin()
        ticket = tickets.MatchTicket(late.id, late.actors[0].player_id, late.actors[0].login_id)
        assert not await late.node.connect(
            client := FakeClient(), str(late.id), tickets.sign(ticket)
        )
        assert client.code is CloseCode.BUSY
        await off_loop(handlers.cancel_deserted_matches)
        returning = await duel.sit(1)
        await returning.hear("status", "running")
        left.say("leave")
        await asyncio.gather(*duel.node._runs)
        await late.begin()

    asyncio.run(play())
    assert late.outcome() is None


def test_an_overloaded_node_takes_an_interrupted_match_but_no_new_one(duel, guest):
    new = ToyMatch([guest(), guest()])

    async def play():
        await duel.begin()
        await duel.node.stop()
        duel.node = MatchNode()
        duel.node._capacity.load = 0.9
        await duel.begin()
        ticket = tickets.MatchTicket(new.id, new.actors[0].player_id, new.actors[0].login_id)
        await duel.node.connect(client := FakeClient(), str(new.id), tickets.sign(ticket))
        assert client.code is CloseCode.BUSY

    asyncio.run(play())


def test_a_finished_match_is_freed_without_a_collection(duel):
    async def play():
        clients = await duel.begin()
        host = weakref.ref(duel.node.hosts[duel.id])
        clients[0].say("leave")
        await asyncio.gather(*duel.node._runs)
        for client in clients:
            client.listener.closed()
            del client.listener
        return host

    gc.disable()
    try:
        assert asyncio.run(play())() is None
    finally:
        gc.enable()


@pytest.mark.postgresql
def test_one_batch_saves_the_matches_that_are_still_ours_and_no_others(duel, guest):
    lost, later = ToyMatch([guest(), guest()]), timezone.now()
    fences = {match.id: store.load(match.id).fence for match in (duel, lost)}
    store.load(lost.id)
    rows = [
        checkpoint_batches.CheckpointWrite(id_, fence, b"\0", None, later, b"[]", None)
        for id_, fence in fences.items()
    ]
    assert checkpoint_batches.save(rows) == {duel.id}
    saved = Match.objects.get(id=duel.id)
    assert (bytes(saved.checkpoint), saved.listing, saved.expires_at) == (b"\0", None, later)
    assert [bytes(batch.inputs) for batch in InputBatch.objects.all()] == [b"[]"]
    assert Match.objects.get(id=lost.id).checkpoint is None


def test_a_match_is_placed_on_the_node_with_the_greatest_share_of_free_capacity(duel, guest):
    until = timezone.now() + timedelta(hours=1)
    Lease.objects.create(address="small", until=until, max_matches=1)
    Lease.objects.create(address="large", until=until, max_matches=10)
    for address in ("small", "large", "large"):
        Match.objects.filter(id=ToyMatch([guest(), guest()]).id).update(node=address)
    assert bus.ask(LocateMatch(duel.id)) == "large"


def test_a_lease_that_has_run_out_cannot_be_extended_without_a_look_at_its_matches(database):
    leases.renew(is_leaving=False)
    assert leases.extend(max_matches=7)
    assert Lease.objects.get().max_matches == 7
    Lease.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert not leases.extend(max_matches=7)


def test_a_ticket_expires(duel, monkeypatch):
    ticket = tickets.MatchTicket(duel.id, duel.actors[0].player_id, "login")
    signed = tickets.sign(ticket)
    assert tickets.read(signed) == ticket
    later = timezone.now().timestamp() + 31
    monkeypatch.setattr("django.core.signing.time.time", lambda: later)
    client = FakeClient()
    assert asyncio.run(duel.node.connect(client, str(duel.id), signed)) is None
    assert client.code is CloseCode.BAD_TICKET


def test_on_separate_timelines_the_rival_plays_on_and_a_lost_player_resumes_their_own(duel):
    async def play():
        left, right = await duel.begin()
        right.say("mark", 100)
        await duel.reach(left, 600)
        right.listener.closed()
        right = await duel.sit(1)
        assert (await right.hear("status", "running"))[2] == 100
        assert "status" not in [left.heard.get_nowait()[0] for _ in range(left.heard.qsize())]

    asyncio.run(play())


def test_a_player_whose_run_is_over_may_leave_without_forfeiting(duel):
    async def play():
        left, right = await duel.begin()
        await duel.reach(left, 1400)
        await left.hear("verdict")
        left.say("leave")
        right.say("mark", 1400)
        await right.hear("end")

    asyncio.run(play())
    assert (duel.outcome().gone, duel.outcome().result.ranks) == ((), (1, 1))


def test_on_separate_timelines_a_player_who_cannot_hear_waits_out_of_their_grace(duel):
    async def play():
        left, _ = await duel.begin()
        left.say("pause")
        assert (await left.hear("status", "waiting"))[3] is not None

    asyncio.run(play())


def test_a_player_who_has_finished_wins_by_forfeit_even_after_going_away(make_match, settings):
    async def play():
        left, right = await duel.begin()
        await duel.reach(left, 1400)
        await left.hear("verdict")
        for client in (right, left):
            client.listener.closed()
        await asyncio.gather(*duel.node._runs)

    settings.GRACE_S, duel = 0.2, make_match(is_rated=True)
    asyncio.run(play())
    assert duel.outcome().result.ranks == (1, 2)


def test_a_spectator_is_moved_to_a_seat_that_is_still_playing(duel):
    async def play():
        left, _ = await duel.begin()
        spectator = await duel.sit(2)
        assert (await spectator.hear("snapshot"))[3] == 0
        left.listener.closed()
        assert (await spectator.hear("snapshot"))[3] == 1
        assert await spectator.hear() == ["away", [0]]
        assert (await spectator.hear())[:2] == ["status", "running"]

    asyncio.run(play())


def test_a_match_that_is_called_off_ends_for_its_players(duel):
    async def play():
        left, _ = await duel.begin()
        await off_loop(handlers.call_off, MatchCalledOff(duel.id))
        await left.hear("end")

    asyncio.run(play())
    assert (duel.outcome().result, duel.outcome().gone) == (None, ())


@pytest.mark.parametrize(("tournament", "ranks"), [("", None), ("BCDFGHJK", (2, 1))])
def test_walking_out_on_an_ai_loses_only_in_a_tournament(make_match, tournament, ranks):
    async def play():
        client = await duel.sit(0)
        await client.hear("status", "running")
        client.say("leave")
        await client.hear("end")

    duel = make_match(rival=Occupant(bot_level=next(iter(TOY.bot_levels))), tournament=tournament)
    asyncio.run(play())
    assert (duel.outcome().result and duel.outcome().result.ranks) == ranks


def test_a_players_second_screen_watches_without_taking_the_seat(duel):
    ticket = bus.ask(IssueTicket(duel.actors[0], duel.id, only_watches=True))

    async def play():
        left, _ = await duel.begin()
        screen = FakeClient()
        screen.listener = await duel.node.connect(screen, str(duel.id), ticket)
        await screen.hear("snapshot")
        screen.say("act", 1, 0, 0, 0)
        return left.code, screen.code

    assert asyncio.run(play()) == (None, CloseCode.NOT_YOUR_SEAT)


@pytest.mark.parametrize("writes", ["leave", "checkpoint"])
def test_a_host_that_has_lost_its_match_writes_nothing_and_announces_nothing(duel, writes):
    async def play():
        left, right = await duel.begin()
        await off_loop(store.load, duel.id)  # As its successor does.
        stored = await off_loop(lambda: Match.objects.get().checkpoint)
        left.say("act", 1, 0, 0, 0)  # A later checkpoint would differ.
        if writes == "leave":
            left.say("leave")
        else:
            left.listener.closed(), right.listener.closed()
        await asyncio.to_thread(wait_for, lambda: not duel.node.hosts, "the host to stop")
        return left, stored

    client, stored = asyncio.run(play())
    assert client.code is CloseCode.RETRY
    assert ["end"] not in [client.heard.get_nowait() for _ in range(client.heard.qsize())]
    assert (duel.outcome(), Match.objects.get().checkpoint) == (None, stored)


def test_grace_does_not_run_out_while_players_cannot_come_back(duel, settings, monkeypatch):
    outage = OutageDetector()
    outage.watch()

    async def play():
        left, right = await duel.begin()
        right.listener.closed()
        await duel.reach(left, 500)  # This takes many times the grace.
        await left.hear("verdict")
        assert left.code is None
        monkeypatch.setattr(attendance, "uptime", OutageDetector())
        await left.hear("end")

    settings.GRACE_S = 0.05
    monkeypatch.setattr(attendance, "uptime", outage)
    asyncio.run(play())
    assert duel.outcome().gone == (1,)


def test_a_handover_records_no_disconnection(duel):
    async def play():
        await duel.begin()
        await duel.node.stop()
        duel.node = MatchNode()
        left, right = await duel.begin()
        left.say("leave")
        await right.hear("end")

    asyncio.run(play())
    assert duel.outcome().disconnections == ()


def test_a_node_keeps_renewing_its_lease_after_any_failure(database, monkeypatch):
    failures, renew = [InternalError("read-only"), ValueError()], leases.renew

    def fail_twice(is_leaving):
        if failures:
            raise failures.pop()
        return renew(is_leaving)

    async def run():
        await (member := MatchNode()).start()
        await off_loop(wait_for, Lease.objects.exists, "the lease")
        await member.stop()

    monkeypatch.setattr(LocalTransport, "is_distributed", True)
    monkeypatch.setattr(leases, "renew", fail_twice)
    asyncio.run(run())
    assert (failures, Lease.objects.count()) == ([], 0)


def test_cheers_are_gathered_limited_and_sent_only_to_those_who_ask(guest, make_match):
    async def cheer(match):
        asking, old_bot = await match.begin()
        asking.say("cheer")
        asking.say("cheer", 0)
        fan, silenced = await match.connect(2, may_cheer=True), await match.connect(3)
        for emote in (1, 2, 2):
            fan.say("cheer", emote)
            silenced.say("cheer", 3)
        assert await asking.hear("cheers") == ["cheers", [0, 1, 0, 0]]
        assert "cheers" not in [old_bot.heard.get_nowait()[0] for _ in range(old_bot.heard.qsize())]
        fan.say("cheer", 4)
        assert fan.code == CloseCode.MALFORMED
        asking.say("leave")
        await asking.hear("end")

    match = make_match()
    match.actors.append(guest())
    asyncio.run(cheer(match))
