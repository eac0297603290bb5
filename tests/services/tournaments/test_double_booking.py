"""One person in two tournaments."""

from functools import partial

import pytest

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.tournaments.gm_requests import SetPhase
from fliperama.contracts.tournaments.player_requests import JoinTournament, PressReady
from fliperama.contracts.tournaments.queries import GetMatchCall
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import SeriesStatus, TournamentPhase
from fliperama.services.tournaments import match_flow
from fliperama.services.tournaments.models import Entrant
from tests.services.tournaments.driver import TournamentDriver, all_at_once, finish


def sharing(guest, first, shared=1, others=1, **terms):
    """A tournament whose first players are also the first of another."""
    second = TournamentDriver(guest, **terms)
    second.players = [*first.players[:shared], *(guest() for _ in range(others))]
    for player in second.players:
        second.ask(JoinTournament, by=player)
    return second


def calls(*cups):
    """Where the first player is called, once the periodic job has run."""
    match_flow.call_those_freed_elsewhere()
    outbox.relay()
    return [cup.ask(GetMatchCall, by=cup.players[0]).key is not None for cup in cups]


def test_the_second_tournament_waits_with_no_deadline_until_the_series_is_over(guest):
    first = TournamentDriver(guest, 2, best_of=3).start()
    second = sharing(guest, first).start()
    assert calls(first, second) == [True, False]
    assert [who.is_busy_elsewhere for who in second.info().entrants] == [True, False]
    first.beats(0, 1)
    assert calls(first, second) == [True, False]
    fixture = first.begin(0, 1)
    second.time_runs_out()
    assert calls(first, second) == [True, False]
    finish(fixture, (5, 1))
    assert calls(first, second) == [False, True]
    assert not any(who.is_busy_elsewhere for who in second.info().entrants)


def test_the_others_play_on_meanwhile(guest):
    second = sharing(
        guest, TournamentDriver(guest, 2).start(), others=2, format=TournamentFormat.ROUND_ROBIN
    ).start()
    second.beats(1, 2)
    assert calls(second) == [False]


@pytest.mark.parametrize("phase", [TournamentPhase.PAUSED, TournamentPhase.CANCELLED])
def test_a_tournament_that_stops_lets_go_of_its_players(guest, phase):
    first = TournamentDriver(guest, 2).start()
    second = sharing(guest, first).start()
    first.ask(SetPhase, phase)
    assert calls(first, second) == [False, True]


def test_a_paused_tournament_is_not_waited_for(guest):
    first = TournamentDriver(guest, 4).start()
    sharing(guest, first).start().ask(SetPhase, TournamentPhase.PAUSED)
    first.beats(1, 2)
    first.beats(0, 3)
    assert first.series("winners-2-1").progress is SeriesStatus.CALLED


def test_two_tournaments_of_the_same_people_take_turns_and_both_end(guest):
    first = TournamentDriver(guest, 3, format=TournamentFormat.ROUND_ROBIN).start()
    second = sharing(guest, first, shared=3, others=0, format=TournamentFormat.ROUND_ROBIN).start()
    order = []
    for _ in range(6):
        calls()
        ((cup, pair),) = [
            (cup, pair)
            for cup in (first, second)
            if (pair := [n for n, p in enumerate(cup.players) if cup.ask(GetMatchCall, by=p).key])
        ]
        cup.beats(*pair)
        order.append(cup)
    assert order == [first, second] * 3
    assert {cup.info().summary.phase for cup in order} == {TournamentPhase.FINISHED}


@pytest.mark.postgresql
def test_tournaments_that_start_at_the_same_moment_call_a_person_once(guest):
    first = TournamentDriver(guest, 2)
    cups = [first, *(sharing(guest, first) for _ in range(3))]
    all_at_once(*(partial(bus.ask, SetPhase(n.gm, n.code, TournamentPhase.RUNNING)) for n in cups))
    assert sum(calls(*cups)) == 1


def test_someone_who_already_has_two_calls_is_no_no_show_while_they_play(guest):
    first, second = TournamentDriver(guest, 2).start(), TournamentDriver(guest, 2).start()
    twin = Entrant.objects.filter(player_id=second.players[0].player_id)
    twin.update(player_id=first.players[0].player_id)
    second.players[0] = first.players[0]
    fixture = first.begin(0, 1)
    second.ask(PressReady, by=second.players[1])
    second.time_runs_out()
    assert second.series("winners-1-1").progress is SeriesStatus.WAITING
    finish(fixture, (5, 1))
    assert calls(first, second) == [False, True]
