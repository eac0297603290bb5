from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs, outbox
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.chat import ChatChannel, ChatScope, ReadChat, SendMessage
from fliperama.contracts.matches import GetMatch, MatchKind, MatchRefused
from fliperama.contracts.messages import Reason
from fliperama.contracts.replay import play_back, read_replay
from fliperama.contracts.tournaments.gm_requests import AddEntrants, FillWithAi, SetPhase
from fliperama.contracts.tournaments.player_requests import FollowTournament, PressReady, Withdraw
from fliperama.contracts.tournaments.queries import GetMatchCall
from fliperama.contracts.tournaments.settings import EntryMode, TournamentFormat
from fliperama.contracts.tournaments.state import (
    DecidedBy,
    LogAction,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.services.matches import ai_matches
from fliperama.services.matches.models import Match
from fliperama.services.tournaments import match_flow
from tests.services.chat.overviews import overview
from tests.services.tournaments.driver import TournamentDriver, all_at_once, deliver, finish


def toasts(player):
    return [note.detail for note in overview(player).toasts]


def test_results_advance_the_bracket_through_the_reset(guest):
    cup = TournamentDriver(guest, 3, format=TournamentFormat.DOUBLE).start()
    assert cup.refusal(PressReady, by=cup.players[0]).reason is Reason.NOT_CALLED
    for winner, loser in [(2, 1), (0, 2), (1, 2), (1, 0)]:
        cup.beats(winner, loser)
    assert cup.series("final-2-1").progress is SeriesStatus.CALLED
    assert cup.ask(GetMatchCall, by=cup.players[2]).is_out
    cup.beats(1, 0)
    assert (cup.info().summary.phase, cup.podium()) == (TournamentPhase.FINISHED, [1, 0, 2])


def test_a_series_goes_on_through_draws_and_cancelled_matches(guest):
    cup = TournamentDriver(guest, 2, best_of=3).start()
    cup.beats(1, 0)
    finish(cup.begin(0, 1), (3, 3))
    finish(cup.begin(0, 1), ())
    cup.beats(0, 1)
    assert cup.info().summary.phase is TournamentPhase.RUNNING
    cup.beats(1, 0)
    final = cup.series("winners-1-1")
    assert [match.winner for match in final.matches] == [1, None, None, 0, 1]
    assert ([side.wins for side in final.sides], final.winner) == ([1, 2], 1)


def test_an_event_delivered_twice_changes_no_bracket(guest):
    cup = TournamentDriver(guest, 2, best_of=3).start()
    event = cup.beats(0, 1)
    cup.begin(0, 1)
    before = cup.info().series
    deliver(event)
    assert cup.info().series == before


@pytest.mark.postgresql
def test_many_clicks_at_once_start_one_tournament_and_one_match(guest):
    cup = TournamentDriver(guest, 2)
    all_at_once(*[partial(bus.ask, SetPhase(cup.gm, cup.code, TournamentPhase.RUNNING))] * 4)
    all_at_once(*(partial(bus.ask, PressReady(who, cup.code)) for who in cup.players * 3))
    assert (len(cup.info().log), Match.objects.count()) == (1, 1)


def test_a_no_show_forfeits_and_two_absent_entrants_both_do(guest):
    cup = TournamentDriver(guest, 4).start()
    cup.ask(PressReady, by=cup.players[3])
    cup.time_runs_out()
    assert [(series.winner, series.how) for series in cup.info().series] == [
        (1, DecidedBy.NO_SHOW),
        (None, DecidedBy.NO_SHOW),
        (0, DecidedBy.BYE),
    ]
    assert cup.podium()[0] == 3
    assert [line.act for line in cup.info().log].count(LogAction.NO_SHOW) == 3


def test_a_tournament_cancelled_just_as_a_call_runs_out_stays_cancelled(guest, monkeypatch):
    cup = TournamentDriver(guest, 2).start()

    def cancel_meanwhile(codes):
        found = set(codes)
        cup.ask(SetPhase, TournamentPhase.CANCELLED)
        return found

    with monkeypatch.context() as patch:
        patch.setattr(match_flow, "set", cancel_meanwhile, raising=False)
        cup.time_runs_out()
    assert cup.info().summary.phase is TournamentPhase.CANCELLED


def test_pressing_ready_and_never_connecting_forfeits_the_third_time(guest):
    cup = TournamentDriver(guest, 2).start()
    for _ in range(3):
        finish(cup.begin(0, 1), (), gone=(0,))
    assert (cup.series("winners-1-1").how, cup.podium()) == (DecidedBy.NO_SHOW, [1, 0])


def test_a_pause_stops_the_clock_and_lets_a_running_match_finish(guest):
    cup = TournamentDriver(guest, 4).start()
    running = cup.begin(0, 3)
    cup.ask(SetPhase, TournamentPhase.PAUSED)
    cup.time_runs_out()
    finish(running, (5, 0))
    assert [s.progress for s in cup.info().series] == ["decided", "waiting", "waiting"]
    cup.start()
    assert cup.series("winners-1-2").deadline > timezone.now() + timedelta(seconds=170)


@pytest.mark.parametrize("how", ["withdraw", "delete", "cancel"])
def test_a_running_match_is_called_off_when_it_is_no_longer_wanted(guest, how):
    cup = TournamentDriver(guest, 2).start()
    fixture = cup.begin(0, 1)
    if how == "withdraw":
        cup.ask(Withdraw, by=cup.players[0])
    elif how == "delete":
        deliver(PlayerDeleted(cup.players[0].player_id))
    else:
        cup.ask(SetPhase, TournamentPhase.CANCELLED)
    assert bus.ask(GetMatch(None, fixture.match_id)).outcome.result is None
    assert cup.series("winners-1-1").winner == (None if how == "cancel" else 1)


def test_a_refused_match_pauses_the_tournament(guest):
    cup = TournamentDriver(guest, 2).start()
    deliver(MatchRefused(cup.begin(0, 1).match_id, Reason.NO_SUCH_GAME))
    assert cup.info().summary.phase is TournamentPhase.PAUSED
    assert cup.start().series("winners-1-1").progress is SeriesStatus.CALLED


@pytest.mark.parametrize("game", ["pong", "smasher"])
def test_ais_play_each_other_for_real_with_nobody_there(guest, game):
    cup = TournamentDriver(guest, game=game, format=TournamentFormat.SWISS)
    cup.ask(FillWithAi, "hard", 4)
    cup.start()
    for _ in range(20):
        ai_matches.play_unattended_matches()
        outbox.relay()
    info = cup.info()
    assert (info.summary.phase, [s.won for s in info.standings]) == (
        TournamentPhase.FINISHED,
        [2, 1, 1, 0],
    )
    first = bus.ask(GetMatch(None, info.series[0].matches[0].match_ids[0]))
    outcome = first.outcome
    assert [who.bot_number for who in first.fixture.occupants] == [1, 3]
    assert play_back(*read_replay(blobs.get(outcome.replay_hash))) == outcome.result


def test_a_party_calls_one_pair_at_a_time_to_the_gms_keyboard(guest):
    cup = TournamentDriver(guest, entry=EntryMode.PARTY)
    cup.ask(AddEntrants, nicknames=("Ana", "Bia", "Caio", "Duda"))
    cup.start().time_runs_out()
    assert cup.refusal(PressReady, by=guest()).reason is Reason.NOT_GM
    pairs = []
    for _ in range(3):
        cup.ask(PressReady)
        (live,) = (s for s in cup.info().series if s.progress in ("called", "live"))
        fixture = cup.fixture(live.match_id)
        assert (fixture.kind, fixture.seats_of(cup.gm.player_id)) == (MatchKind.LOCAL, (0, 1))
        pairs.append(fixture.nicknames)
        finish(fixture, (2, 5))
    assert pairs == [("Ana", "Duda"), ("Bia", "Caio"), ("Duda", "Caio")]


def test_at_a_party_two_take_turns_at_a_game_that_cannot_share_a_screen(guest):
    cup = TournamentDriver(guest, entry=EntryMode.PARTY, game="smasher")
    cup.ask(AddEntrants, nicknames=("Ana", "Bia"))
    cup.start()
    turns = []
    for scores in [(700,), (), (900,)]:
        cup.ask(PressReady)
        series = cup.series("winners-1-1")
        assert series.score_to_beat == (700 if turns else None)
        turns.append((series.turn, cup.fixture(series.match_id)))
        finish(turns[-1][1], scores)
    assert [(turn, *fixture.nicknames) for turn, fixture in turns] == [
        (0, "Ana"),
        (1, "Bia"),
        (1, "Bia"),
    ]
    assert len({(fixture.mode, fixture.seed) for _, fixture in turns}) == 1
    final = cup.series("winners-1-1")
    assert (final.winner, final.matches[0].scores) == (1, (700, 900))


def test_entrants_are_called_and_followers_hear_the_news(guest):
    cup, fan = TournamentDriver(guest, 2), guest()
    cup.ask(FollowTournament, True, by=fan)
    cup.start()
    assert (toasts(cup.players[0]), toasts(fan)) == (["called", "started"], ["started"])
    cup.beats(0, 1)
    assert toasts(cup.players[0]) == toasts(fan) == ["finished"]


def test_each_tournament_has_a_chat_of_its_own(guest):
    one, other, fan = TournamentDriver(guest), TournamentDriver(guest), guest()
    bus.ask(SendMessage(fan, ChatChannel(ChatScope.TOURNAMENT, one.code), "Good luck"))
    read = [
        bus.ask(ReadChat(one.gm, ChatChannel(ChatScope.TOURNAMENT, n.code))) for n in (one, other)
    ]
    assert [[sent.text for sent in page.messages] for page in read] == [["Good luck"], []]


def test_the_estimate_follows_the_length_of_the_matches_played(guest):
    cup = TournamentDriver(guest, 4).start()

    def minutes_left():
        return round((cup.info().ends_at - timezone.now()).total_seconds() / 30) / 2

    assert minutes_left() == 5
    cup.beats(0, 3)
    assert minutes_left() == 3
