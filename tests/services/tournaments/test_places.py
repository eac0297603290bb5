"""Places that can exist, and forfeits that never pay."""

from random import Random

import msgspec
import pytest
from django.core.management import call_command

from fliperama.contracts import tournaments as t
from fliperama.contracts.messages import RefusalReason
from fliperama.services.matches.models import Match
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.formats.standings import standings
from fliperama.services.tournaments.models import Series
from fliperama.services.tournaments.old_forfeits import mark_old_forfeits
from tests.services.tournaments import test_formats as formats
from tests.services.tournaments.driver import Night, finish


def leaves(night, leaver, rival, lead=3):
    """The leaver walks out of their match while they are ahead by `lead`."""
    fixture = night.begin(leaver, rival)
    (seat,) = fixture.seats_of(night.players[leaver].player_id)
    scores = max(lead, 0), max(-lead, 0)
    event = finish(fixture, scores[::-1] if seat else scores, gone=(seat,))
    Match.objects.filter(id=fixture.match_id).update(outcome=msgspec.json.encode(event.outcome))


def standing_of(night, number):
    entrant_id = night.id_of(night.players[number])
    return next(row for row in night.info().standings if row.entrant_id == entrant_id)


@formats.every_format
def test_a_place_is_always_one_more_than_the_number_who_stand_higher(kind):
    for seed in range(150):
        dice, count = Random(seed), 2 + seed % 8
        bracket, disqualified = formats.new(kind, count, has_third_place=seed % 3 == 0), set()
        night = formats.Night(bracket, dice, mishaps=seed % 7)
        while len(disqualified) < count:
            is_running = night.step()
            places = formats.places(bracket, disqualified)
            ranked = list(places.values())
            assert ranked == [1 + sum(other < place for other in ranked) for place in ranked]
            last = list(places)[count - len(disqualified) :]
            assert set(last) == disqualified
            if not is_running or dice.random() < 0.05:
                disqualified.add(next(iter(places)) if seed % 2 else dice.randrange(count))
                bracket.gone |= disqualified


def test_everyone_moves_up_when_the_champion_is_disqualified():
    bracket = formats.new(t.TournamentFormat.DOUBLE, 6)
    formats.play_out(bracket, formats.better_seed)
    assert formats.places(bracket, [0]) == {1: 1, 2: 2, 3: 3, 4: 4, 5: 4, 0: 6}


@pytest.mark.parametrize(("lead", "difference"), [(3, 0), (0, 0), (-2, 2)])
def test_a_match_that_is_left_is_a_forfeit_and_costs_its_winner_nothing(guest, lead, difference):
    night = Night(guest, 2).start()
    leaves(night, 1, 0, lead)
    series = night.series("winners-1-1")
    assert (series.how, series.winner, series.bouts[0].is_forfeit) == (t.DecidedBy.FORFEIT, 0, True)
    found = [(row.score_difference, row.forfeits) for row in night.info().standings]
    assert found == [(difference, 0), (-difference, 1)]


def test_a_forfeit_that_an_earlier_version_stored_as_played_out_is_put_right(guest):
    night = Night(guest, 4).start()
    leaves(night, 3, 0)
    night.beats(1, 2)
    right = night.info()
    row = Series.objects.get(key="winners-1-1")
    del row.played[0]["is_forfeit"]
    row.verdict = {"winner": 0, "how": "played", "wins": [1, 0], "scores": [0, 3]}
    row.save()
    call_command("migrate", "tournaments", "0001", verbosity=0)
    call_command("migrate", "tournaments", verbosity=0)
    night.ask(t.SetPhase, t.TournamentPhase.PAUSED)
    assert standing_of(night, 0).score_difference == -3
    mark_old_forfeits()
    assert (night.info().standings, night.info().series[:2]) == (right.standings, right.series[:2])
    assert not Series.objects.filter(may_hide_forfeits=True).exists()


def test_a_series_that_is_played_on_after_a_forfeit_leaves_that_matchs_lead_out(guest):
    night = Night(guest, 2, best_of=3).start()
    leaves(night, 1, 0)
    night.beats(0, 1)
    assert night.series("winners-1-1").how is t.DecidedBy.PLAYED
    assert (standing_of(night, 0).score_difference, standing_of(night, 1).forfeits) == (4, 1)


def test_a_no_show_who_was_ahead_costs_the_winner_nothing(guest):
    night = Night(guest, 2, best_of=3).start()
    night.beats(1, 0)
    night.ask(t.PressReady, by=night.players[0])
    night.time_runs_out()
    found = [(row.match_difference, row.score_difference) for row in night.info().standings]
    assert (night.podium(), found) == ([0, 1], [(0, 0), (0, 0)])


@pytest.mark.parametrize("kind", [t.TournamentFormat.ROUND_ROBIN, t.TournamentFormat.SWISS])
@pytest.mark.parametrize(
    "forfeit",
    [
        SeriesResult(1, t.DecidedBy.NO_SHOW),
        SeriesResult(1, t.DecidedBy.WALKOVER),
        SeriesResult(1, t.DecidedBy.FORFEIT, (0, 1), leavers=(0,)),
    ],
)
def test_a_forfeit_ranks_below_the_heaviest_defeat(kind, forfeit):
    bracket = formats.new(kind, 4)
    first, second, *_ = bracket.settle().values()
    bracket.verdicts[first.slot.key] = forfeit
    bracket.verdicts[second.slot.key] = SeriesResult(0, t.DecidedBy.PLAYED, (1, 0), (11, 0))
    assert list(formats.places(bracket))[2:] == [second.sides[1], first.sides[0]]


def test_dropping_out_of_a_swiss_ranks_below_staying_and_losing():
    bracket = formats.new(t.TournamentFormat.SWISS, 4, swiss_rounds=2)
    for meeting in bracket.settle().values():
        formats.win(bracket, meeting, 0)
    bracket.gone.update({0, 1})
    formats.play_out(bracket, formats.better_seed)
    found = [(row.entrant_id, row.won, row.forfeits) for row in standings(bracket, ())]
    assert found == [(2, 1, 0), (0, 1, 1), (1, 1, 1), (3, 0, 0)]


@pytest.mark.parametrize(
    ("winner", "loser_wins", "overruled"),
    [(1, 0, [True, False, True]), (1, 1, [False, False, True]), (0, 1, [False] * 3)],
)
def test_an_award_marks_the_wins_that_it_takes_away(guest, winner, loser_wins, overruled):
    night = Night(guest, 2, best_of=3).start()
    for side in (0, 1, 0):
        night.beats(side, 1 - side)
    night.ask(t.AwardSeries, "winners-1-1", night.id_of(night.players[winner]), loser_wins)
    assert [bout.is_overruled for bout in night.series("winners-1-1").bouts] == overruled


def test_an_award_that_confirms_a_forfeit_keeps_it(guest):
    night = Night(guest, 2).start()
    leaves(night, 1, 0)
    night.ask(t.AwardSeries, "winners-1-1", night.id_of(night.players[0]))
    assert standing_of(night, 1).forfeits == 1


def test_a_forfeited_series_is_in_a_corrections_way(guest):
    night = Night(guest, 3).start()
    night.beats(1, 2)
    leaves(night, 1, 0)
    overturn = t.AwardSeries, "winners-1-2", night.id_of(night.players[2])
    assert night.refusal(*overturn).reason is RefusalReason.IN_THE_WAY
