import pytest
from msgspec.structs import replace

from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason
from fliperama.contracts.tournaments.gm_requests import (
    AddEntrants,
    AwardSeries,
    Disqualify,
    EditTournament,
    FillWithAi,
    RemoveEntrant,
    ReplaySeries,
    SeedEntrants,
    SetPhase,
)
from fliperama.contracts.tournaments.player_requests import CheckIn, PressReady
from fliperama.contracts.tournaments.queries import GetMatchCall, GetTournament
from fliperama.contracts.tournaments.settings import Seeding, TournamentFormat
from fliperama.contracts.tournaments.state import LogAction, SeriesStatus, TournamentPhase
from tests.services.tournaments.driver import TournamentDriver, finish


def test_an_award_ends_the_running_match_and_is_logged(guest):
    cup = TournamentDriver(guest, 2, best_of=3).start()
    fixture, winner = cup.begin(0, 1), cup.id_of(cup.players[1])
    cup.ask(AwardSeries, "winners-1-1", winner, loser_wins=1, note="Broken  keyboard")
    finish(fixture, (5, 0))
    line = cup.ask(GetTournament, by=cup.players[0]).log[0]
    assert (line.act, line.entrant_id, line.note) == (LogAction.AWARDED, winner, "Broken keyboard")
    assert [side.wins for side in cup.series("winners-1-1").sides] == [1, 2]


def test_a_correction_undoes_the_call_that_followed_from_it(guest):
    cup = TournamentDriver(guest, 3).start()
    cup.beats(1, 2)
    cup.ask(PressReady, by=cup.players[1])
    cup.ask(AwardSeries, "winners-1-2", cup.id_of(cup.players[2]))
    assert cup.ask(GetMatchCall, by=cup.players[1]).key is None
    assert not any(side.is_ready for side in cup.series("winners-2-1").sides)
    cup.beats(2, 0)
    assert (cup.podium(), cup.info().log[0].act) == ([2, 0, 1], LogAction.CORRECTED)


@pytest.mark.parametrize(("kind", "first", "later"), [
    (TournamentFormat.SINGLE, "winners-1-1", "winners-2-1"),
    (TournamentFormat.SWISS, "group-1-1", "group-2-1"),
])  # fmt: skip
def test_a_correction_names_the_later_series_that_is_in_its_way(guest, kind, first, later):
    cup = TournamentDriver(guest, 4, format=kind).start()
    rivals = (3, 2) if kind is TournamentFormat.SINGLE else (2, 3)
    for winner, loser in [*enumerate(rivals), (0, 1)]:
        cup.beats(winner, loser)
    overturn = AwardSeries, first, cup.id_of(cup.players[rivals[0]])
    refusal = cup.refusal(*overturn)
    assert (refusal.reason, refusal.detail) == (Reason.IN_THE_WAY, later)
    cup.ask(ReplaySeries, later)
    assert cup.info().summary.phase is TournamentPhase.RUNNING
    cup.ask(*overturn)
    cup.beats(rivals[0], 1)
    assert cup.podium()[0] == rivals[0]


def test_only_the_latest_match_of_a_series_can_be_played_again(guest):
    cup = TournamentDriver(guest, 2, best_of=5).start()

    def after_replay(**how):
        cup.ask(ReplaySeries, "winners-1-1", **how)
        return [side.wins for side in cup.series("winners-1-1").sides]

    for _ in range(3):
        cup.beats(0, 1)
    assert after_replay(only_latest=True) == [2, 0]
    cup.begin(0, 1)
    assert after_replay(only_latest=True) == [2, 0]
    cup.time_runs_out()
    assert after_replay(only_latest=True) == [2, 0]
    assert after_replay(only_latest=True) == [1, 0]
    assert after_replay() == [0, 0]


def test_the_disqualified_lose_what_is_left_and_come_last(guest):
    cup = TournamentDriver(guest, 3, format=TournamentFormat.ROUND_ROBIN).start()
    cup.beats(1, 2)
    cup.ask(Disqualify, cup.id_of(cup.players[1]), note="Unplugged a rival")
    cup.beats(2, 0)
    assert (cup.info().summary.phase, cup.podium()) == (TournamentPhase.FINISHED, [2, 0, 1])


def test_a_ruling_that_does_not_fit_changes_nothing(guest):
    cup = TournamentDriver(guest, 3).start()
    first, second, _ = map(cup.id_of, cup.players)
    for ruling in [
        (AwardSeries, "winners-1-1", first),
        (AwardSeries, "winners-1-2", first),
        (AwardSeries, "winners-1-2", second, 1),
        (AwardSeries, "winners-1-2", second, 0, "x" * 201),
        (ReplaySeries, "winners-2-1"),
    ]:
        assert cup.refusal(*ruling).reason is Reason.BAD_RULING
    assert cup.refusal(ReplaySeries, "losers-1-1").reason is Reason.NO_SUCH_SERIES


def test_only_its_gm_or_an_admin_manages_a_tournament(guest):
    cup = TournamentDriver(guest, 2)
    entrant = cup.id_of(cup.players[0])
    outsiders = (cup.players[0], replace(guest(), role=Role.GM), replace(cup.gm, role=Role.PLAYER))
    for act in [
        (EditTournament, cup.settings),
        (AddEntrants,),
        (FillWithAi, "easy", 1),
        (RemoveEntrant, entrant),
        (CheckIn, entrant),
        (SeedEntrants, Seeding.RANDOM),
        (SetPhase, TournamentPhase.RUNNING),
        (AwardSeries, "winners-1-1", entrant),
        (ReplaySeries, "winners-1-1"),
        (Disqualify, entrant),
    ]:
        assert {cup.refusal(*act, by=who).reason for who in outsiders} == {Reason.NOT_GM}
    cup.ask(SetPhase, TournamentPhase.RUNNING, by=replace(guest(), role=Role.ADMIN))
    assert cup.info().summary.phase is TournamentPhase.RUNNING


def test_a_series_cut_short_by_a_disqualification_is_not_in_a_corrections_way(guest):
    cup = TournamentDriver(guest, 3, best_of=3).start()
    for winner, loser in [(1, 2), (1, 2), (1, 0)]:
        cup.beats(winner, loser)
    cup.ask(Disqualify, cup.id_of(cup.players[1]))
    cup.ask(AwardSeries, "winners-1-2", cup.id_of(cup.players[2]))
    final = cup.series("winners-2-1")
    assert (final.progress, final.matches) == (SeriesStatus.CALLED, ())
    assert final.sides[1].entrant_id == cup.id_of(cup.players[2])


def test_a_series_between_ais_is_not_in_a_corrections_way(guest):
    cup = TournamentDriver(guest, 1)
    cup.ask(FillWithAi, "easy", 3)
    cup.start()
    finish(cup.fixture(cup.series("winners-1-2").match_id), (5, 1))
    finish(cup.begin(0), (1, 5))
    assert cup.series("winners-2-1").progress is SeriesStatus.LIVE
    cup.ask(AwardSeries, "winners-1-1", cup.id_of(cup.players[0]))
    assert cup.ask(GetMatchCall, by=cup.players[0]).key == "winners-2-1"


def test_someone_who_was_absent_cannot_be_disqualified_into_the_bracket(guest):
    cup, late = TournamentDriver(guest, 2, needs_check_in=True), guest()
    cup.ask(AddEntrants, (late.player_id,))
    cup.start()
    assert cup.refusal(Disqualify, cup.id_of(late)).reason is Reason.BAD_RULING
