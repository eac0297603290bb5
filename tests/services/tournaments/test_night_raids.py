"""A raid in a night's programme."""

import asyncio

import pytest
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.game import Result
from fliperama.contracts.matches import GetMatch, IssueTicket, Occupant, Outcome
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.sockets import CloseCode
from fliperama.contracts.tournaments.nights import (
    AddItem,
    ItemStatus,
    MoveOn,
    RaidPlan,
    RaidRound,
    RemoveFromNight,
    SetNightPhase,
)
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.runtime.threads import ask_off_loop, off_loop
from fliperama.services.matches import store
from fliperama.services.matches.node import MatchNode
from fliperama.services.matches.raids import host
from tests.services.matches.test_host import FakeClient
from tests.services.tournaments.driver import pass_time
from tests.services.tournaments.night_driver import NightDriver, plan

PODIUM_S = 15


def raid(*songs):
    return RaidPlan("Raid", "smasher", tuple(RaidRound({"song": song}) for song in songs))


def fixture_of(night):
    return bus.ask(GetMatch(None, night.board().current.match_id)).fixture


def finish_round(night, shares):
    """`shares` is by the number of the person. None stands for someone who pressed nothing."""
    fixture = fixture_of(night)
    occupants = tuple(Occupant(night.people[number].player_id) for number in shares)
    figures = tuple(
        {"share": share or 0, "best_combo": (share or 0) // 10, "won": 1}
        for share in shares.values()
    )
    gone = tuple(seat for seat, share in enumerate(shares.values()) if share is None)
    outcome = Outcome(timezone.now(), 100_000, gone, Result((1,) * len(shares), figures), None)
    store.end(fixture.match_id, outcome, None, replace(fixture, occupants=occupants))
    outbox.relay()


def test_a_set_of_songs_is_played_in_turn_and_the_shares_add_up(guest):
    night = NightDriver(guest, 4, raid(0, 2)).start()
    first = fixture_of(night)
    assert (first.options["song"], first.options["tap_along"]) == (0, 1)
    assert first.raid.starts_after_s
    finish_round(night, {0: 900, 1: 500, 3: None})
    pass_time(PODIUM_S - 5)
    assert (fixture_of(night).match_id, night.table()) == (first.match_id, [])
    pass_time(5)
    second = fixture_of(night)
    assert (second.options["song"], second.options["tap_along"]) == (2, 0)
    finish_round(night, {2: 700, 1: 600})
    pass_time(PODIUM_S)

    board = night.board()
    assert board.summary.phase is TournamentPhase.FINISHED
    assert night.table() == [(1, 100), (0, 60), (2, 20)]
    assert [(night.number_of(a.player_id), a.value) for a in board.awards] == [(0, 90)]


def test_moving_on_calls_the_round_off_and_keeps_the_earlier_ones(guest):
    night = NightDriver(guest, 2, raid(0, 1), plan()).start()
    finish_round(night, {0: 100, 1: 200})
    pass_time(PODIUM_S)
    second = fixture_of(night).match_id
    night.ask(MoveOn, night.board().current.id)
    assert bus.ask(GetMatch(None, second)).outcome.result is None
    assert night.table() == [(1, 100), (0, 20)]
    assert night.board().next_at is not None


def test_a_paused_night_keeps_the_podium_up(guest):
    night = NightDriver(guest, 1, raid(0)).start().ask(SetNightPhase, TournamentPhase.PAUSED)
    finish_round(night, {0: 100})
    pass_time(60)
    assert night.board().items[0].status is ItemStatus.CURRENT
    night.start()
    pass_time(0)
    assert night.table() == [(0, 100)]


def on_host(night, play):
    """Runs `play(connect)` beside a real node. `connect` opens a socket to the present round."""
    match_id, node = fixture_of(night).match_id, MatchNode()

    async def connect(actor, only_watches=False):
        client = FakeClient()
        ticket = await ask_off_loop(IssueTicket(actor, match_id, only_watches))
        client.listener = await node.connect(client, str(match_id), ticket)
        return client

    async def run():
        try:
            await play(connect)
        finally:
            await node.stop()

    asyncio.run(run())
    outbox.relay()


def test_a_round_that_nobody_enters_does_not_hold_the_night_up(guest, monkeypatch):
    monkeypatch.setattr(host, "EMPTY_WAIT_MS", 0)
    night = NightDriver(guest, 1, raid(0), plan()).start()

    async def play(connect):
        await (await connect(night.gm, only_watches=True)).hear("end")

    on_host(night, play)
    pass_time(0)
    assert (night.board().items[0].status, night.table()) == (ItemStatus.DONE, [])


def test_someone_whom_the_gm_removes_leaves_the_screen_even_if_their_phone_is_off(guest):
    night = NightDriver(guest, 1, raid(0)).start()

    async def play(connect):
        screen, phone = await connect(night.gm, True), await connect(night.people[0])
        phone.say("play", 0, 20)
        await screen.hear("names", [night.people[0].name])
        phone.listener.closed()
        await off_loop(night.ask, RemoveFromNight, night.people[0].player_id)
        await screen.hear("names", [""])

    on_host(night, play)


def test_a_guest_who_logs_in_during_a_round_keeps_their_seat(guest):
    night, account = NightDriver(guest, 1, raid(0)).start(), guest()

    async def enter(connect):
        (await connect(night.people[0])).say("play", 0, 21)

    async def come_back(connect):
        _, run, received, _ = await (await connect(account)).hear("seat")
        assert (run["difficulty"], received) == (1, 1)

    on_host(night, enter)
    with transaction.atomic():
        bus.publish(GuestLoggedIn(night.people[0].player_id, account.player_id))
    outbox.relay()
    on_host(night, come_back)


def test_one_person_cannot_take_all_the_screens(guest):
    night = NightDriver(guest, 1, raid(0)).start()

    async def play(connect):
        screens = [await connect(night.people[0], True) for _ in range(3)]
        assert [screen.code for screen in screens] == [CloseCode.REPLACED, None, None]

    on_host(night, play)


def test_only_the_night_s_people_may_play_and_anyone_may_watch(guest):
    night = NightDriver(guest, 2, raid(0)).start()
    night.ask(RemoveFromNight, night.people[1].player_id)
    match_id = fixture_of(night).match_id
    assert bus.ask(IssueTicket(night.people[0], match_id))
    for outsider in (night.people[1], guest()):
        assert bus.ask(IssueTicket(outsider, match_id, only_watches=True))
        with pytest.raises(Refusal) as caught:
            bus.ask(IssueTicket(outsider, match_id))
        assert caught.value.reason is Reason.NOT_ENTERED


def test_a_guest_who_logs_in_keeps_their_place(guest):
    night, account = NightDriver(guest, 1, raid(0)).start(), guest()
    finish_round(night, {0: 100})
    pass_time(PODIUM_S)
    with transaction.atomic():
        bus.publish(GuestLoggedIn(night.people[0].player_id, account.player_id))
    outbox.relay()
    assert [row.player_id for row in night.board().table] == [account.player_id]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (raid(), Reason.BAD_PLAN),
        (raid(*[0] * 7), Reason.BAD_PLAN),
        (raid(9), Reason.BAD_OPTIONS),
        (raid(5_000), Reason.NO_SUCH_MATERIAL),
        (replace(raid(0), game="pong"), Reason.BAD_OPTIONS),
    ],
)
def test_a_bad_plan_is_refused(guest, bad, reason):
    assert NightDriver(guest, 0).refusal(AddItem, bad).reason is reason
