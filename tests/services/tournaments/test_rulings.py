import pytest
from msgspec.structs import replace

from fliperama.contracts import tournaments as t
from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import RefusalReason
from tests.services.tournaments.driver import Night, finish


def test_an_award_ends_the_running_match_and_is_logged(guest):
    night = Night(guest, 2, best_of=3).start()
    fixture, winner = night.begin(0, 1), night.id_of(night.players[1])
    night.ask(t.AwardSeries, "winners-1-1", winner, loser_wins=1, note="Broken  keyboard")
    finish(fixture, (5, 0))
    line = night.ask(t.GetTournament, by=night.players[0]).log[0]
    assert (line.act, line.entrant_id, line.note) == (
        t.LogAction.AWARDED,
        winner,
        "Broken keyboard",
    )
    assert [side.wins for side in night.series("winners-1-1").sides] == [1, 2]


def test_a_correction_undoes_the_call_that_followed_from_it(guest):
    night = Night(guest, 3).start()
    night.beats(1, 2)
    night.ask(t.PressReady, by=night.players[1])
    night.ask(t.AwardSeries, "winners-1-2", night.id_of(night.players[2]))
    assert night.ask(t.GetMatchCall, by=night.players[1]).key is None
    assert not any(side.is_ready for side in night.series("winners-2-1").sides)
    night.beats(2, 0)
    assert (night.podium(), night.info().log[0].act) == ([2, 0, 1], t.LogAction.CORRECTED)


@pytest.mark.parametrize(("kind", "first", "later"), [
    (t.TournamentFormat.SINGLE, "winners-1-1", "winners-2-1"),
    (t.TournamentFormat.SWISS, "group-1-1", "group-2-1"),
])  # fmt: skip
def test_a_correction_names_the_later_series_that_is_in_its_way(guest, kind, first, later):
    night = Night(guest, 4, format=kind).start()
    rivals = (3, 2) if kind is t.TournamentFormat.SINGLE else (2, 3)
    for winner, loser in [*enumerate(rivals), (0, 1)]:
        night.beats(winner, loser)
    overturn = t.AwardSeries, first, night.id_of(night.players[rivals[0]])
    refusal = night.refusal(*overturn)
    assert (refusal.reason, refusal.detail) == (RefusalReason.IN_THE_WAY, later)
    night.ask(t.ReplaySeries, later)
    assert night.info().listing.phase is t.TournamentPhase.RUNNING
    night.ask(*overturn)
    night.beats(rivals[0], 1)
    assert night.podium()[0] == rivals[0]


def test_only_the_latest_match_of_a_series_can_be_played_again(guest):
    night = Night(guest, 2, best_of=5).start()

    def after_replay(**how):
        night.ask(t.ReplaySeries, "winners-1-1", **how)
        return [side.wins for side in night.series("winners-1-1").sides]

    for _ in range(3):
        night.beats(0, 1)
    assert after_replay(only_latest=True) == [2, 0]
    night.begin(0, 1)
    assert after_replay(only_latest=True) == [2, 0]
    night.time_runs_out()
    assert after_replay(only_latest=True) == [2, 0]
    assert after_replay(only_latest=True) == [1, 0]
    assert after_replay() == [0, 0]


def test_the_disqualified_lose_what_is_left_and_come_last(guest):
    night = Night(guest, 3, format=t.TournamentFormat.ROUND_ROBIN).start()
    night.beats(1, 2)
    night.ask(t.Disqualify, night.id_of(night.players[1]), note="Unplugged a rival")
    night.beats(2, 0)
    assert (night.info().listing.phase, night.podium()) == (t.TournamentPhase.FINISHED, [2, 0, 1])


def test_a_ruling_that_does_not_fit_changes_nothing(guest):
    night = Night(guest, 3).start()
    first, second, _ = map(night.id_of, night.players)
    for ruling in [
        (t.AwardSeries, "winners-1-1", first),
        (t.AwardSeries, "winners-1-2", first),
        (t.AwardSeries, "winners-1-2", second, 1),
        (t.AwardSeries, "winners-1-2", second, 0, "x" * 201),
        (t.ReplaySeries, "winners-2-1"),
    ]:
        assert night.refusal(*ruling).reason is RefusalReason.BAD_RULING
    assert night.refusal(t.ReplaySeries, "losers-1-1").reason is RefusalReason.NO_SUCH_SERIES


def test_only_its_gm_or_an_admin_manages_a_tournament(guest):
    night = Night(guest, 2)
    entrant = night.id_of(night.players[0])
    outsiders = (
        night.players[0],
        replace(guest(), role=Role.GM),
        replace(night.gm, role=Role.PLAYER),
    )
    for act in [
        (t.EditTournament, night.plan),
        (t.AddEntrants,),
        (t.FillWithAi, "easy", 1),
        (t.RemoveEntrant, entrant),
        (t.CheckIn, entrant),
        (t.SeedEntrants, t.Seeding.RANDOM),
        (t.SetPhase, t.TournamentPhase.RUNNING),
        (t.AwardSeries, "winners-1-1", entrant),
        (t.ReplaySeries, "winners-1-1"),
        (t.Disqualify, entrant),
    ]:
        assert {night.refusal(*act, by=who).reason for who in outsiders} == {RefusalReason.NOT_GM}
    night.ask(t.SetPhase, t.TournamentPhase.RUNNING, by=replace(guest(), role=Role.ADMIN))
    assert night.info().listing.phase is t.TournamentPhase.RUNNING


def test_a_series_cut_short_by_a_disqualification_is_not_in_a_corrections_way(guest):
    night = Night(guest, 3, best_of=3).start()
    for winner, loser in [(1, 2), (1, 2), (1, 0)]:
        night.beats(winner, loser)
    night.ask(t.Disqualify, night.id_of(night.players[1]))
    night.ask(t.AwardSeries, "winners-1-2", night.id_of(night.players[2]))
    final = night.series("winners-2-1")
    assert (final.progress, final.bouts) == (t.SeriesStatus.CALLED, ())
    assert final.sides[1].entrant_id == night.id_of(night.players[2])


def test_a_series_between_ais_is_not_in_a_corrections_way(guest):
    night = Night(guest, 1)
    night.ask(t.FillWithAi, "easy", 3)
    night.start()
    finish(night.fixture(night.series("winners-1-2").match_id), (5, 1))
    finish(night.begin(0), (1, 5))
    assert night.series("winners-2-1").progress is t.SeriesStatus.LIVE
    night.ask(t.AwardSeries, "winners-1-1", night.id_of(night.players[0]))
    assert night.ask(t.GetMatchCall, by=night.players[0]).key == "winners-2-1"


def test_someone_who_was_absent_cannot_be_disqualified_into_the_bracket(guest):
    night, late = Night(guest, 2, needs_check_in=True), guest()
    night.ask(t.AddEntrants, (late.player_id,))
    night.start()
    assert night.refusal(t.Disqualify, night.id_of(late)).reason is RefusalReason.BAD_RULING
