"""Places that can exist, and forfeits that never pay."""

from random import Random

import msgspec
import pytest
from django.core.management import call_command

from fliperama.contracts.messages import Reason
from fliperama.contracts.tournaments.gm_requests import AwardSeries, SetPhase
from fliperama.contracts.tournaments.player_requests import PressReady
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import DecidedBy, TournamentPhase
from fliperama.runtime.periodic_jobs import DONE
from fliperama.services.matches.models import Match
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.formats.standings import standings
from fliperama.services.tournaments.models import Series
from fliperama.services.tournaments.old_forfeits import mark_old_forfeits
from tests.services.tournaments import test_formats as formats
from tests.services.tournaments.driver import TournamentDriver, finish


def leaves(cup, leaver, rival, lead=3):
    """The leaver walks out of their match while they are ahead by `lead`."""
    fixture = cup.begin(leaver, rival)
    (seat,) = fixture.seats_of(cup.players[leaver].player_id)
    scores = max(lead, 0), max(-lead, 0)
    event = finish(fixture, scores[::-1] if seat else scores, gone=(seat,))
    Match.objects.filter(id=fixture.match_id).update(outcome=msgspec.json.encode(event.outcome))


def standing_of(cup, number):
    entrant_id = cup.id_of(cup.players[number])
    return next(row for row in cup.info().standings if row.entrant_id == entrant_id)


@formats.every_format
def test_a_place_is_always_one_more_than_the_number_who_stand_higher(kind):
    for seed in range(150):
        dice, count = Random(seed), 2 + seed % 8
        bracket, disqualified = formats.new(kind, count, has_third_place=seed % 3 == 0), set()
        cup = formats.Simulation(bracket, dice, mishaps=seed % 7)
        while len(disqualified) < count:
            is_running = cup.step()
            places = formats.places(bracket, disqualified)
            ranked = list(places.values())
            assert ranked == [1 + sum(other < place for other in ranked) for place in ranked]
            last = list(places)[count - len(disqualified) :]
            assert set(last) == disqualified
            if not is_running or dice.random() < 0.05:
                disqualified.add(next(iter(places)) if seed % 2 else dice.randrange(count))
                bracket.gone |= disqualified


def test_everyone_moves_up_when_the_champion_is_disqualified():
    bracket = formats.new(TournamentFormat.DOUBLE, 6)
    formats.play_out(bracket, formats.better_seed)
    assert formats.places(bracket, [0]) == {1: 1, 2: 2, 3: 3, 4: 4, 5: 4, 0: 6}


@pytest.mark.parametrize(("lead", "difference"), [(3, 0), (0, 0), (-2, 2)])
def test_a_match_that_is_left_is_a_forfeit_and_costs_its_winner_nothing(guest, lead, difference):
    cup = TournamentDriver(guest, 2).start()
    leaves(cup, 1, 0, lead)
    series = cup.series("winners-1-1")
    assert (series.how, series.winner, series.matches[0].is_forfeit) == (DecidedBy.FORFEIT, 0, True)
    found = [(row.score_difference, row.forfeits) for row in cup.info().standings]
    assert found == [(difference, 0), (-difference, 1)]


def test_a_forfeit_that_an_earlier_version_stored_as_played_out_is_put_right(guest):
    cup = TournamentDriver(guest, 4).start()
    leaves(cup, 3, 0)
    cup.beats(1, 2)
    right = cup.info()
    row = Series.objects.get(key="winners-1-1")
    del row.played[0]["is_forfeit"]
    row.result = {"winner": 0, "how": "played", "wins": [1, 0], "scores": [0, 3]}
    row.save()
    call_command("migrate", "tournaments", "0001", verbosity=0)
    call_command("migrate", "tournaments", verbosity=0)
    cup.ask(SetPhase, TournamentPhase.PAUSED)
    assert standing_of(cup, 0).score_difference == -3
    assert [mark_old_forfeits(), mark_old_forfeits()] == [None, DONE]
    assert (cup.info().standings, cup.info().series[:2]) == (right.standings, right.series[:2])
    assert not Series.objects.filter(may_hide_forfeits=True).exists()


def test_a_series_that_is_played_on_after_a_forfeit_leaves_that_matchs_lead_out(guest):
    cup = TournamentDriver(guest, 2, best_of=3).start()
    leaves(cup, 1, 0)
    cup.beats(0, 1)
    assert cup.series("winners-1-1").how is DecidedBy.PLAYED
    assert (standing_of(cup, 0).score_difference, standing_of(cup, 1).forfeits) == (4, 1)


def test_a_no_show_who_was_ahead_costs_the_winner_nothing(guest):
    cup = TournamentDriver(guest, 2, best_of=3).start()
    cup.beats(1, 0)
    cup.ask(PressReady, by=cup.players[0])
    cup.time_runs_out()
    found = [(row.match_difference, row.score_difference) for row in cup.info().standings]
    assert (cup.podium(), found) == ([0, 1], [(0, 0), (0, 0)])


@pytest.mark.parametrize("kind", [TournamentFormat.ROUND_ROBIN, TournamentFormat.SWISS])
@pytest.mark.parametrize(
    "forfeit",
    [
        SeriesResult(1, DecidedBy.NO_SHOW),
        SeriesResult(1, DecidedBy.WALKOVER),
        SeriesResult(1, DecidedBy.FORFEIT, (0, 1), leavers=(0,)),
    ],
)
def test_a_forfeit_ranks_below_the_heaviest_defeat(kind, forfeit):
    bracket = formats.new(kind, 4)
    first, second, *_ = bracket.settle().values()
    bracket.results[first.slot.key] = forfeit
    bracket.results[second.slot.key] = SeriesResult(0, DecidedBy.PLAYED, (1, 0), (11, 0))
    assert list(formats.places(bracket))[2:] == [second.sides[1], first.sides[0]]


def test_dropping_out_of_a_swiss_ranks_below_staying_and_losing():
    bracket = formats.new(TournamentFormat.SWISS, 4, swiss_rounds=2)
    for pairing in bracket.settle().values():
        formats.win(bracket, pairing, 0)
    bracket.gone.update({0, 1})
    formats.play_out(bracket, formats.better_seed)
    found = [(row.entrant_id, row.won, row.forfeits) for row in standings(bracket, ())]
    assert found == [(2, 1, 0), (0, 1, 1), (1, 1, 1), (3, 0, 0)]


@pytest.mark.parametrize(
    ("winner", "loser_wins", "overruled"),
    [(1, 0, [True, False, True]), (1, 1, [False, False, True]), (0, 1, [False] * 3)],
)
def test_an_award_marks_the_wins_that_it_takes_away(guest, winner, loser_wins, overruled):
    cup = TournamentDriver(guest, 2, best_of=3).start()
    for side in (0, 1, 0):
        cup.beats(side, 1 - side)
    cup.ask(AwardSeries, "winners-1-1", cup.id_of(cup.players[winner]), loser_wins)
    assert [match.is_overruled for match in cup.series("winners-1-1").matches] == overruled


def test_an_award_that_confirms_a_forfeit_keeps_it(guest):
    cup = TournamentDriver(guest, 2).start()
    leaves(cup, 1, 0)
    cup.ask(AwardSeries, "winners-1-1", cup.id_of(cup.players[0]))
    assert standing_of(cup, 1).forfeits == 1


def test_a_forfeited_series_is_in_a_corrections_way(guest):
    cup = TournamentDriver(guest, 3).start()
    cup.beats(1, 2)
    leaves(cup, 1, 0)
    overturn = AwardSeries, "winners-1-2", cup.id_of(cup.players[2])
    assert cup.refusal(*overturn).reason is Reason.IN_THE_WAY
