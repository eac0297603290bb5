from collections import Counter
from itertools import combinations
from random import Random

import pytest

from fliperama.contracts.messages import Reason
from fliperama.contracts.tournaments.controls import ChangeControls, RemovePlayer
from fliperama.contracts.tournaments.gm_requests import (
    AddEntrants,
    AwardSeries,
    Disqualify,
    SetSwissRounds,
)
from fliperama.contracts.tournaments.player_requests import FollowTournament, JoinTournament
from fliperama.contracts.tournaments.settings import EntryMode
from fliperama.contracts.tournaments.settings import TournamentFormat as Format
from fliperama.contracts.tournaments.state import DecidedBy, SeriesStatus, TournamentPhase
from fliperama.services.tournaments.formats import layout
from tests.services.tournaments.driver import TournamentDriver

pytestmark = pytest.mark.postgresql


def comes_late(cup, guest):
    cup.players.append(guest())
    cup.ask(JoinTournament, by=cup.players[-1])
    return cup.id_of(cup.players[-1])


def award_called(cup, count=None):
    called = [s for s in cup.info().series if s.progress is SeriesStatus.CALLED][:count]
    for series in called:
        cup.ask(AwardSeries, series.key, series.sides[0].entrant_id)
    return called


@pytest.mark.parametrize("first", [2, 3, 6, 9])
def test_a_round_robin_grows_without_moving_a_series(first):
    before = layout.round_robin(first)
    for late in range(1, 6):
        slots = layout.round_robin(first + late, late)
        assert all(slots[key] == slot for key, slot in before.items())
        assert sorted(s.sources for s in slots.values()) == [*combinations(range(first + late), 2)]
        assert max(Counter((s.round, n) for s in slots.values() for n in s.sources).values()) == 1
        before = slots


@pytest.mark.parametrize("kind", [Format.SINGLE, Format.DOUBLE, Format.ROUND_ROBIN, Format.SWISS])
@pytest.mark.parametrize("seed", range(2))
def test_latecomers_at_any_moment_undo_no_result_and_get_to_play(guest, kind, seed):
    dice, cup = Random(seed), TournamentDriver(guest, 5, format=kind).start()
    decided, late = {}, []
    while (info := cup.info()).summary.phase is TournamentPhase.RUNNING:
        if len(late) < 2 and (not late or dice.random() < 0.5):
            if info.takes_latecomers:
                late.append(comes_late(cup, guest))
            else:
                assert cup.refusal(JoinTournament, by=guest()).reason is Reason.ALREADY_STARTED
        decided |= {series.key: series.entrant_ids for series in award_called(cup, 1)}
    awarded = {s.key: s.entrant_ids for s in info.series if s.how is DecidedBy.AWARDED}
    assert awarded == decided
    assert len(info.standings) == 5 + len(late)
    assert late
    assert all(any(who in pair for pair in awarded.values()) for who in late)


def test_a_bye_is_taken_only_until_its_holder_has_begun_to_play(guest):
    cup = TournamentDriver(guest, 5).start()
    cup.begin(1, 2)
    late = comes_late(cup, guest)
    assert cup.series("winners-1-1").entrant_ids == [cup.id_of(cup.players[0]), late]
    assert cup.series("winners-2-2").progress is SeriesStatus.LIVE
    assert not cup.info().takes_latecomers
    assert cup.refusal(JoinTournament, by=guest()).reason is Reason.ALREADY_STARTED


def test_a_swiss_latecomer_takes_the_bye_or_else_waits_for_the_next_round(guest):
    cup = TournamentDriver(guest, 3, format=Format.SWISS, swiss_rounds=2).start()
    first, second = comes_late(cup, guest), comes_late(cup, guest)
    present = [series.entrant_ids for series in award_called(cup)]
    assert len(present) == 2
    assert first in present[1]
    assert any(second in series.entrant_ids for series in cup.info().series if series.round == 2)


def test_the_door_holds_for_latecomers_too(guest):
    cup, removed, invited = TournamentDriver(guest, 2, format=Format.ROUND_ROBIN), guest(), guest()
    cup.ask(FollowTournament, True, by=removed)
    cup.ask(RemovePlayer, removed.player_id)
    cup.ask(AddEntrants, (invited.player_id,), only_invites=True)
    assert cup.start().refusal(JoinTournament, by=removed).reason is Reason.NOT_INVITED
    assert cup.refusal(Disqualify, cup.id_of(invited)).reason is Reason.BAD_RULING
    cup.ask(ChangeControls, is_locked=True)
    assert cup.refusal(JoinTournament, by=guest()).reason is Reason.EVENT_LOCKED
    cup.ask(JoinTournament, by=invited)
    assert len(cup.info().standings) == 3


def test_a_gm_adds_all_latecomers_or_none(guest):
    party = TournamentDriver(guest, entry=EntryMode.PARTY)
    party.ask(AddEntrants, nicknames=("Ana", "Bia", "Caio"))
    refusal = party.start().refusal(AddEntrants, nicknames=("Duda", "Edu"))
    assert refusal.reason is Reason.ALREADY_STARTED
    party.ask(AddEntrants, nicknames=("Duda",))
    assert all(series.how is None for series in party.info().series)


def test_a_swiss_ends_after_the_present_round_and_reopens_for_another(guest):
    cup = TournamentDriver(guest, 6, format=Format.SWISS).start()
    cup.ask(SetSwissRounds, 1)
    award_called(cup)
    assert cup.info().summary.phase is TournamentPhase.FINISHED
    cup.ask(SetSwissRounds, 2)
    assert [series.round for series in award_called(cup)] == [2, 2, 2]
    for rounds in (1, 6):
        assert cup.refusal(SetSwissRounds, rounds).detail == "swiss_rounds"
    assert cup.refusal(SetSwissRounds, 3, by=cup.players[0]).reason is Reason.NOT_GM
