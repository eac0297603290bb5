from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs, outbox
from fliperama.contracts import tournaments as t
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.chat import ChatChannel, ChatScope, GetChatOverview, ReadChat, SendMessage
from fliperama.contracts.matches import GetMatch, MatchKind, MatchRefused
from fliperama.contracts.messages import RefusalReason
from fliperama.contracts.replay import play_back, read_replay
from fliperama.services.matches import ai_matches
from fliperama.services.matches.models import Match
from fliperama.services.tournaments import match_flow
from tests.services.tournaments.driver import Night, all_at_once, deliver, finish


def toasts(player):
    return [note.detail for note in bus.ask(GetChatOverview(player)).toasts]


def test_results_advance_the_bracket_through_the_reset(guest):
    night = Night(guest, 3, format=t.TournamentFormat.DOUBLE).start()
    assert night.refusal(t.PressReady, by=night.players[0]).reason is RefusalReason.NOT_CALLED
    for winner, loser in [(2, 1), (0, 2), (1, 2), (1, 0)]:
        night.beats(winner, loser)
    assert night.series("final-2-1").progress is t.SeriesStatus.CALLED
    assert night.ask(t.GetMatchCall, by=night.players[2]).is_out
    night.beats(1, 0)
    assert (night.info().listing.phase, night.podium()) == (t.TournamentPhase.FINISHED, [1, 0, 2])


def test_a_series_goes_on_through_draws_and_cancelled_matches(guest):
    night = Night(guest, 2, best_of=3).start()
    night.beats(1, 0)
    finish(night.begin(0, 1), (3, 3))
    finish(night.begin(0, 1), ())
    night.beats(0, 1)
    assert night.info().listing.phase is t.TournamentPhase.RUNNING
    night.beats(1, 0)
    final = night.series("winners-1-1")
    assert [bout.winner for bout in final.bouts] == [1, None, None, 0, 1]
    assert ([side.wins for side in final.sides], final.winner) == ([1, 2], 1)


def test_an_event_delivered_twice_changes_no_bracket(guest):
    night = Night(guest, 2, best_of=3).start()
    event = night.beats(0, 1)
    night.begin(0, 1)
    before = night.info().series
    deliver(event)
    assert night.info().series == before


def test_many_clicks_at_once_start_one_tournament_and_one_match(guest):
    night = Night(guest, 2)
    all_at_once(
        *[partial(bus.ask, t.SetPhase(night.gm, night.code, t.TournamentPhase.RUNNING))] * 4
    )
    all_at_once(*(partial(bus.ask, t.PressReady(who, night.code)) for who in night.players * 3))
    assert (len(night.info().log), Match.objects.count()) == (1, 1)


def test_a_no_show_forfeits_and_two_absent_entrants_both_do(guest):
    night = Night(guest, 4).start()
    night.ask(t.PressReady, by=night.players[3])
    night.time_runs_out()
    assert [(series.winner, series.how) for series in night.info().series] == [
        (1, t.DecidedBy.NO_SHOW),
        (None, t.DecidedBy.NO_SHOW),
        (0, t.DecidedBy.BYE),
    ]
    assert night.podium()[0] == 3
    assert [line.act for line in night.info().log].count(t.LogAction.NO_SHOW) == 3


def test_a_tournament_cancelled_just_as_a_call_runs_out_stays_cancelled(guest, monkeypatch):
    night = Night(guest, 2).start()

    def cancel_meanwhile(codes):
        found = set(codes)
        night.ask(t.SetPhase, t.TournamentPhase.CANCELLED)
        return found

    with monkeypatch.context() as patch:
        patch.setattr(match_flow, "set", cancel_meanwhile, raising=False)
        night.time_runs_out()
    assert night.info().listing.phase is t.TournamentPhase.CANCELLED


def test_pressing_ready_and_never_connecting_forfeits_the_third_time(guest):
    night = Night(guest, 2).start()
    for _ in range(3):
        finish(night.begin(0, 1), (), gone=(0,))
    assert (night.series("winners-1-1").how, night.podium()) == (t.DecidedBy.NO_SHOW, [1, 0])


def test_a_pause_stops_the_clock_and_lets_a_running_match_finish(guest):
    night = Night(guest, 4).start()
    running = night.begin(0, 3)
    night.ask(t.SetPhase, t.TournamentPhase.PAUSED)
    night.time_runs_out()
    finish(running, (5, 0))
    assert [s.progress for s in night.info().series] == ["decided", "waiting", "waiting"]
    night.start()
    assert night.series("winners-1-2").deadline > timezone.now() + timedelta(seconds=170)


@pytest.mark.parametrize("how", ["withdraw", "delete", "cancel"])
def test_a_running_match_is_called_off_when_it_is_no_longer_wanted(guest, how):
    night = Night(guest, 2).start()
    fixture = night.begin(0, 1)
    if how == "withdraw":
        night.ask(t.Withdraw, by=night.players[0])
    elif how == "delete":
        deliver(PlayerDeleted(night.players[0].player_id))
    else:
        night.ask(t.SetPhase, t.TournamentPhase.CANCELLED)
    assert bus.ask(GetMatch(None, fixture.match_id)).outcome.result is None
    assert night.series("winners-1-1").winner == (None if how == "cancel" else 1)


def test_a_refused_match_pauses_the_tournament(guest):
    night = Night(guest, 2).start()
    deliver(MatchRefused(night.begin(0, 1).match_id, RefusalReason.NO_SUCH_GAME))
    assert night.info().listing.phase is t.TournamentPhase.PAUSED
    assert night.start().series("winners-1-1").progress is t.SeriesStatus.CALLED


@pytest.mark.parametrize("game", ["pong", "smasher"])
def test_ais_play_each_other_for_real_with_nobody_there(guest, game):
    night = Night(guest, game=game, format=t.TournamentFormat.SWISS)
    night.ask(t.FillWithAi, "hard", 4)
    night.start()
    for _ in range(20):
        ai_matches.play_unattended_matches()
        outbox.relay()
    info = night.info()
    assert (info.listing.phase, [s.won for s in info.standings]) == (
        t.TournamentPhase.FINISHED,
        [2, 1, 1, 0],
    )
    first = bus.ask(GetMatch(None, info.series[0].bouts[0].match_ids[0]))
    outcome = first.outcome
    assert [who.bot_number for who in first.fixture.occupants] == [1, 3]
    assert play_back(*read_replay(blobs.get(outcome.replay_hash))) == outcome.result


def test_a_party_calls_one_pair_at_a_time_to_the_gms_keyboard(guest):
    night = Night(guest, entry=t.EntryMode.PARTY)
    night.ask(t.AddEntrants, nicknames=("Ana", "Bia", "Caio", "Duda"))
    night.start().time_runs_out()
    assert night.refusal(t.PressReady, by=guest()).reason is RefusalReason.NOT_GM
    pairs = []
    for _ in range(3):
        night.ask(t.PressReady)
        (live,) = (series for series in night.info().series if series.progress in "called live")
        fixture = night.fixture(live.match_id)
        assert (fixture.kind, fixture.seats_of(night.gm.player_id)) == (MatchKind.LOCAL, (0, 1))
        pairs.append(fixture.nicknames)
        finish(fixture, (2, 5))
    assert pairs == [("Ana", "Duda"), ("Bia", "Caio"), ("Duda", "Caio")]


def test_at_a_party_two_take_turns_at_a_game_that_cannot_share_a_screen(guest):
    night = Night(guest, entry=t.EntryMode.PARTY, game="smasher")
    night.ask(t.AddEntrants, nicknames=("Ana", "Bia"))
    night.start()
    turns = []
    for scores in [(700,), (), (900,)]:
        night.ask(t.PressReady)
        series = night.series("winners-1-1")
        assert series.score_to_beat == (700 if turns else None)
        turns.append((series.turn, night.fixture(series.match_id)))
        finish(turns[-1][1], scores)
    assert [(turn, *fixture.nicknames) for turn, fixture in turns] == [
        (0, "Ana"),
        (1, "Bia"),
        (1, "Bia"),
    ]
    assert len({(fixture.mode, fixture.seed) for _, fixture in turns}) == 1
    final = night.series("winners-1-1")
    assert (final.winner, final.bouts[0].scores) == (1, (700, 900))


def test_entrants_are_called_and_followers_hear_the_news(guest):
    night, fan = Night(guest, 2), guest()
    night.ask(t.FollowTournament, True, by=fan)
    night.start()
    assert (toasts(night.players[0]), toasts(fan)) == (["called", "started"], ["started"])
    night.beats(0, 1)
    assert toasts(night.players[0]) == toasts(fan) == ["finished"]


def test_each_tournament_has_a_chat_of_its_own(guest):
    one, other, fan = Night(guest), Night(guest), guest()
    bus.ask(SendMessage(fan, ChatChannel(ChatScope.TOURNAMENT, one.code), "Good luck"))
    read = [
        bus.ask(ReadChat(one.gm, ChatChannel(ChatScope.TOURNAMENT, n.code))) for n in (one, other)
    ]
    assert [[line.text for line in page.lines] for page in read] == [["Good luck"], []]


def test_the_estimate_follows_the_length_of_the_matches_played(guest):
    night = Night(guest, 4).start()

    def minutes_left():
        return round((night.info().ends_at - timezone.now()).total_seconds() / 30) / 2

    assert minutes_left() == 5
    night.beats(0, 3)
    assert minutes_left() == 3
