from datetime import timedelta
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.gm_requests import (
    AddTime,
    AwardSeries,
    Disqualify,
    FillWithAi,
    ReplaySeries,
    RingBell,
    SetPhase,
)
from fliperama.contracts.tournaments.player_requests import JoinTournament, PressReady, Withdraw
from fliperama.contracts.tournaments.queries import GetTournamentBoard
from fliperama.contracts.tournaments.settings import OVERTIME_S, EntryMode
from fliperama.contracts.tournaments.state import DecidedBy, TournamentPhase
from fliperama.runtime import periodic_jobs
from fliperama.services.tournaments import arenas, match_flow, snapshots, transactions
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.views.arena import ArenaView
from tests.services.tournaments.driver import (
    ArenaDriver,
    TournamentDriver,
    all_at_once,
    deliver,
    finish,
    pass_time,
)

pytestmark = pytest.mark.postgresql


def is_cancelled(match_id):
    outcome = bus.ask(GetMatch(None, match_id)).outcome
    return outcome is not None and outcome.result is None


def test_everyone_is_paired_at_the_start_with_no_ready_and_again_after_a_look(guest):
    arena = ArenaDriver(guest, 4).start()
    assert [arena.opponent(n) for n in range(4)] == [1, 0, 3, 2]
    assert arena.call(0).is_ready
    assert arena.call(0).deadline is None
    arena.wins(0), arena.wins(3)
    assert arena.opponent(0) is None
    pass_time(4)
    assert [arena.opponent(n) for n in range(4)] == [3, 2, 1, 0]


def test_a_large_start_is_spread_over_a_few_moments(guest):
    arena = ArenaDriver(guest, 40).start()
    assert len(arena.info().series) == 12
    pass_time(0.5)
    assert len(arena.info().series) == 20


def test_pairing_does_not_give_way_to_pages():
    (job,) = (j for j in periodic_jobs.registered if j.run is arenas.pair_those_who_have_waited)
    assert job.is_deadline


def test_a_streak_doubles_points_and_a_result_counts_once(guest):
    arena = ArenaDriver(guest, 2).start()
    for scores in ((5, 1), (5, 1), (5, 1), (3, 3)):
        deliver(arena.wins(1, scores=scores))
        pass_time(4)
    best, other = arena.info().standings
    assert (best.points, best.won, best.drawn, best.streak, other.points) == (10, 3, 1, 0, 1)
    assert best.entrant_id == arena.id_of(arena.players[1])


def test_the_odd_one_warms_up_for_no_points_until_a_partner_is_free(guest):
    arena = ArenaDriver(guest, 3).start()
    assert arena.call(2).warm_up_id is None
    pass_time(6)
    first = arena.fixture(arena.call(2).warm_up_id)
    assert first.is_warm_up
    assert not first.is_rated
    assert first.occupants[1].bot_level == "easy"
    finish(first, (5, 0))
    pass_time(6)
    second = arena.call(2).warm_up_id
    assert second not in (None, first.match_id)
    assert arena.standing(2).points == 0
    arena.wins(0)
    pass_time(4)
    assert arena.opponent(2) in (0, 1)
    assert arena.call(2).warm_up_id is None
    assert is_cancelled(second)


def test_walking_out_of_a_warm_up_rests(guest):
    arena = ArenaDriver(guest, 1).start()
    pass_time(6)
    finish(arena.fixture(arena.call(0).warm_up_id), (), gone=(0,))
    pass_time(60)
    assert arena.call(0).is_resting
    assert arena.call(0).warm_up_id is None


def test_a_no_show_is_put_to_rest_and_their_opponent_is_paired_at_once(guest):
    arena = ArenaDriver(guest, 3).start()
    fixture = arena.fixture(arena.call(0).match_id)
    assert fixture.connect_within_s == 10
    finish(fixture, (), gone=fixture.seats_of(arena.players[0].player_id))
    assert arena.call(0).is_resting
    assert arena.opponent(1) == 2
    assert [standing.points for standing in arena.info().standings] == [0, 0, 0]
    assert arena.series("arena-1-1").how is DecidedBy.NO_SHOW


def test_people_join_rest_and_come_back_whenever_they_like(guest):
    arena = ArenaDriver(guest).start()
    arena.players += [guest(), guest()]
    all_at_once(*(lambda p=p: bus.ask(JoinTournament(p, arena.code)) for p in arena.players))
    arena.ask(Withdraw, by=arena.players[0])
    assert arena.opponent(0) == 1, "resting must not escape a running match"
    arena.wins(1)
    pass_time(60)
    assert arena.opponent(0) is None
    assert arena.call(1).warm_up_id
    arena.ask(JoinTournament, by=arena.players[0])
    assert arena.opponent(0) == 1
    assert not arena.call(0).is_resting


def test_matches_at_the_bell_are_played_out_but_only_for_the_overtime(guest):
    arena = ArenaDriver(guest, 5, minutes=2).start()
    pass_time(6)
    warm_up, slow = arena.call(4).warm_up_id, arena.call(2).match_id
    pass_time(120)
    assert arena.info().clock.closes_at
    assert is_cancelled(warm_up)
    assert arena.refusal(JoinTournament, by=guest()).reason is Reason.ALREADY_STARTED
    arena.wins(1)
    pass_time(OVERTIME_S - 5)
    assert arena.opponent(1) is None
    assert arena.info().summary.phase is TournamentPhase.RUNNING
    pass_time(5)
    assert arena.info().summary.phase is TournamentPhase.FINISHED
    assert is_cancelled(slow)
    assert arena.podium()[0] == 1
    assert arena.series("arena-1-2").how is DecidedBy.VOID


def test_it_ends_with_the_last_match_after_the_bell_unless_time_is_added(guest):
    arena = ArenaDriver(guest, 2).start()
    arena.ask(RingBell)
    arena.ask(AddTime, 5)
    arena.wins(0)
    pass_time(280)
    assert arena.opponent(0) == 1
    pass_time(30)
    arena.wins(0)
    assert arena.info().summary.phase is TournamentPhase.FINISHED
    assert arena.refusal(AddTime, 5).reason is Reason.NOT_RUNNING


def test_a_pause_and_an_outage_stop_the_clock(guest):
    arena = ArenaDriver(guest, 2, minutes=1).start()
    arena.ask(SetPhase, TournamentPhase.PAUSED)
    arena.wins(0)
    pass_time(600)
    assert arena.opponent(0) is None
    assert arena.standing(0).points == 2
    arena.ask(SetPhase, TournamentPhase.RUNNING)
    assert arena.opponent(0) == 1
    with transaction.atomic():
        arenas.give_time_back(timedelta(seconds=100))
    pass_time(150)
    assert arena.info().clock.closes_at is None
    pass_time(15)
    assert arena.info().clock.closes_at


def test_pairing_goes_on_after_an_outage_that_outlasted_the_bell(guest):
    arena = ArenaDriver(guest, 2, minutes=1).start()
    arena.wins(0)
    Tournament.objects.update(bell_at=timezone.now(), pairs_at=timezone.now())
    arenas.pair_those_who_have_waited()
    with transaction.atomic():
        arenas.give_time_back(timedelta(seconds=50))
    pass_time(4)
    assert arena.opponent(0) == 1


def test_the_end_of_a_warm_up_does_not_end_a_rest(guest):
    arena = ArenaDriver(guest, 1, minutes=1).start()
    pass_time(6), pass_time(48)
    warm_up = arena.fixture(arena.call(0).warm_up_id)
    arena.ask(Withdraw, by=arena.players[0])
    finish(warm_up, (5, 0))
    assert arena.call(0).is_resting


def test_a_correction_counts_the_streaks_again(guest):
    arena = ArenaDriver(guest, 2).start()
    for _ in range(3):
        arena.wins(0)
        pass_time(4)
    assert arena.standing(0).points == 8
    arena.ask(AwardSeries, "arena-1-2", arena.id_of(arena.players[1]))
    assert (arena.standing(0).points, arena.standing(1).points) == (4, 2)
    arena.ask(ReplaySeries, "arena-1-2")
    assert (arena.standing(0).points, arena.standing(1).points) == (4, 0)
    assert arena.opponent(0) == 1, "a ruling on an old match leaves the running one alone"


def test_someone_disqualified_or_deleted_frees_their_opponent_for_good(guest):
    arena = ArenaDriver(guest, 4).start()
    arena.ask(Disqualify, arena.id_of(arena.players[0]))
    deliver(PlayerDeleted(arena.players[2].player_id))
    assert arena.opponent(1) == 3
    assert arena.podium()[-1] == 0
    assert arena.refusal(JoinTournament, by=arena.players[0]).reason is Reason.ALREADY_STARTED


def test_teams_fill_evenly_and_cannot_be_changed_once_paired(guest):
    arena = ArenaDriver(guest, 4, teams=("Red", " Blue "), team_best=1)
    assert [who.team for who in arena.info().entrants] == [0, 1, 0, 1]
    arena.ask(JoinTournament, 0, by=arena.players[3])
    assert arena.refusal(JoinTournament, 2, by=arena.players[3]).reason is Reason.BAD_PLAN
    arena.start().wins(1)
    assert [(t.team, t.points, t.member_count) for t in arena.info().teams] == [
        (1, 2, 1),
        (0, 0, 3),
    ]
    assert arena.refusal(JoinTournament, 0, by=arena.players[1]).reason is Reason.ALREADY_STARTED


def test_an_arena_gives_way_to_a_bracket_that_waits_for_its_player(guest):
    arena, cup = ArenaDriver(guest, 2).start(), TournamentDriver(guest, 1)
    cup.ask(JoinTournament, by=arena.players[0])
    cup.start()
    assert cup.refusal(PressReady, by=arena.players[0]).reason is Reason.NOT_CALLED
    arena.wins(0)
    pass_time(4)
    assert arena.opponent(0) is None
    assert arena.info().entrants[0].is_busy_elsewhere
    match_flow.call_those_freed_elsewhere()
    cup.players.append(arena.players[0])
    cup.beats(0, 1)
    match_flow.call_those_freed_elsewhere()
    assert arena.opponent(0) == 1


def test_what_a_process_remembers_equals_what_is_stored(guest):
    dice, arena = Random(1), ArenaDriver(guest, 7, teams=("Red", "Blue")).start()
    for _ in range(60):
        number, luck, info = dice.randrange(7), dice.random(), arena.info()
        if luck < 0.2:
            arena.ask(Withdraw if luck < 0.08 else JoinTournament, by=arena.players[number])
        elif luck < 0.3:
            series = dice.choice(info.series)
            arena.ask(AwardSeries, series.key, dice.choice(series.entrant_ids))
        elif arena.call(number).match_id:
            arena.wins(number, scores=dice.choice([(5, 1), (2, 5), (3, 3), ()]))
        pass_time(2)
        tournament, info = transactions.find(arena.code), arena.info()
        with transaction.atomic():
            fresh = ArenaView(tournament, snapshots.load(tournament, None))
            transaction.set_rollback(True)
        assert (info.series, info.standings) == (fresh.all_series(), fresh.info.standings)
        playing = [who for s in info.series if s.how is None for who in s.entrant_ids]
        assert len(playing) == len(set(playing))
    assert len(info.series) > 20


def test_the_board_stays_small_however_many_matches_have_been_played(guest):
    arena = ArenaDriver(guest, 2).start()
    for _ in range(10):
        arena.wins(0)
        pass_time(4)
    series = bus.ask(GetTournamentBoard(arena.code)).info.series
    assert [each.place for each in series] == list(range(5, 12))
    assert len(arena.info().series) == 11


@pytest.mark.parametrize(
    "terms",
    [
        {"best_of": 3},
        {"minutes": 0},
        {"minutes": 241},
        {"teams": ("Alone",)},
        {"teams": ("Red", "RED")},
        {"teams": ("Red", " ")},
        {"team_best": 0},
        {"needs_check_in": True},
        {"entry": EntryMode.PARTY},
    ],
)
def test_settings_that_do_not_fit_are_named(guest, terms):
    with pytest.raises(Refusal) as caught:
        ArenaDriver(guest, **terms)
    assert [caught.value.detail] == list(terms)


def test_only_the_gm_moves_the_clock_and_no_ai_enters(guest):
    arena = ArenaDriver(guest, 2)
    assert arena.refusal(FillWithAi, "easy", 2).reason is Reason.BAD_PLAN
    assert arena.start().refusal(RingBell, by=arena.players[0]).reason is Reason.NOT_GM
    assert arena.refusal(AddTime, 230).detail == "minutes"
