"""The board that live pages share, and the caches behind it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from random import Random
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import GuestLoggedIn, PlayerDeleted
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.gm_requests import (
    AwardSeries,
    Disqualify,
    RemoveEntrant,
    ReplaySeries,
    SetPhase,
)
from fliperama.contracts.tournaments.notifications import tournament_topic
from fliperama.contracts.tournaments.player_requests import FollowTournament, PressReady
from fliperama.contracts.tournaments.queries import GetTournament, GetTournamentBoard
from fliperama.contracts.tournaments.settings import CHECK_IN_MINUTES
from fliperama.contracts.tournaments.state import (
    BracketSection,
    DecidedBy,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.services.tournaments import (
    match_flow,
    rows,
    snapshots,
    transactions,
)
from fliperama.services.tournaments.formats.standings import Tally
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.running.bracket import RunningBracket
from fliperama.services.tournaments.views.bracket import BracketView
from fliperama.services.tournaments.views.cache import current_view
from tests.services.tournaments.driver import (
    BRACKET_FORMATS,
    TournamentDriver,
    all_at_once,
    deliver,
    finish,
)

UNDER_WAY = (SeriesStatus.CALLED, SeriesStatus.LIVE)
SEEDS = [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))]  # Each takes seconds.


def board(cup, number=0):
    return bus.ask(GetTournamentBoard(cup.code, number))


def from_scratch(cup):
    """The view that a process would build if it remembered nothing."""
    tournament = transactions.find(cup.code)
    with transaction.atomic():
        view = BracketView(tournament, snapshots.load(tournament, None), Tally())
        transaction.set_rollback(True)  # So that this snapshot does not replace the one on trial.
    return view


def do_something(cup, dice, info):
    players = {who.id: cup.players[who.seed - 1] for who in info.entrants}
    under_way = [series for series in info.series if series.progress in UNDER_WAY]
    decided = [series for series in info.series if series.winner is not None]
    luck = dice.random()
    if luck < 0.03:
        cup.ask(Disqualify, dice.choice(list(players)))
    elif luck < 0.06:
        cup.time_runs_out()
    elif luck < 0.09:
        with transaction.atomic():
            match_flow.extend_calls(timedelta(seconds=5))
    elif luck < 0.12 or info.summary.phase is TournamentPhase.PAUSED:
        is_paused = info.summary.phase is TournamentPhase.PAUSED
        cup.ask(SetPhase, TournamentPhase.RUNNING if is_paused else TournamentPhase.PAUSED)
    elif decided and (luck < 0.2 or not under_way):
        cup.ask(ReplaySeries, dice.choice(decided).key, only_latest=luck < 0.16)
    elif luck < 0.55:
        series = dice.choice(decided if decided and luck < 0.28 else under_way)
        cup.ask(AwardSeries, series.key, dice.choice(series.entrant_ids))
    elif (series := under_way[0]).match_id:
        finish(cup.fixture(series.match_id), dice.choice([(5, 1), (2, 5), (5, 4), ()]))
    else:
        for entrant_id in series.entrant_ids[luck < 0.65 :]:
            cup.ask(PressReady, by=players[entrant_id])


@pytest.mark.parametrize("kind", BRACKET_FORMATS)
@pytest.mark.parametrize("seed", SEEDS)
def test_through_random_play_the_board_is_part_of_the_whole_and_nothing_is_stale(guest, kind, seed):
    dice = Random(f"{kind}{seed}")
    cup = TournamentDriver(guest, 7 - seed % 2, format=kind, best_of=1 + seed // 2 * 2).start()
    for _ in range(45):
        whole, fresh = bus.ask(GetTournament(None, cup.code)), from_scratch(cup)
        assert (whole.series, whole.standings) == (fresh.all_series(), fresh.info.standings)
        paired = max(
            (s.round for s in whole.series if s.section is BracketSection.GROUP), default=0
        )
        unfinished = (s.round for s in whole.series if paired and s.how is None)
        asked = dice.choice([0, dice.randrange(10)])
        shown = min(asked, paired) or min(unfinished, default=paired)
        part = [s for s in whole.series if shown in (0, s.round) or s.progress in UNDER_WAY]
        found = board(cup, asked)
        assert found == fresh.board(asked)
        assert (found.round, found.paired_rounds) == (shown, paired)
        expected = replace(whole, series=tuple(part), log=whole.log[:31], ends_at=None)
        assert replace(found.info, ends_at=None) == expected
        assert cup.ask(GetTournament, asked).series == expected.series
        with suppress(Refusal):
            do_something(cup, dice, whole)


def test_the_board_has_the_latest_of_the_log_and_an_end_to_the_minute(guest):
    cup = TournamentDriver(guest, 2).start()
    for number in range(33):
        bus.ask(ReplaySeries(cup.gm, cup.code, "winners-1-1", note=str(number)))
    whole, info = cup.info(), board(cup).info
    assert (len(whole.log), info.log, info.log[0].note) == (34, whole.log[:31], "32")
    assert (info.ends_at.second, info.ends_at.microsecond) == (0, 0)
    assert abs(info.ends_at - whole.ends_at) <= timedelta(seconds=30)


def test_the_board_keeps_up_with_who_follows_and_who_is_removed(guest):
    cup, fan, account, updates = TournamentDriver(guest, 2), guest(), guest(), []
    cup.ask(RemoveEntrant, cup.id_of(cup.players[0]))
    assert board(cup).removed_ids == (cup.players[0].player_id,)
    unsubscribe = bus.subscribe(tournament_topic(cup.code), updates.append)
    cup.ask(FollowTournament, by=fan, follows=True)
    unsubscribe()
    assert (board(cup).follower_ids, len(updates)) == ((fan.player_id,), 1)
    deliver(GuestLoggedIn(fan.player_id, account.player_id))
    assert board(cup).follower_ids == (account.player_id,)
    deliver(PlayerDeleted(account.player_id))
    assert board(cup).follower_ids == ()


def test_check_in_opens_on_the_board_without_a_change(guest, monkeypatch):
    opens_at = timezone.now() + timedelta(hours=1)
    cup = TournamentDriver(guest, starts_at=opens_at + timedelta(minutes=CHECK_IN_MINUTES))
    assert not board(cup).info.is_checking_in
    monkeypatch.setattr(timezone, "now", lambda: opens_at)
    assert board(cup).info.is_checking_in


@pytest.mark.parametrize("code", ["NOSUCH22", "", "a\0b"])
def test_an_unknown_code_has_no_board(database, code):
    with pytest.raises(Refusal) as caught:
        bus.ask(GetTournamentBoard(code))
    assert caught.value.reason is Reason.NO_SUCH_TOURNAMENT


def test_threads_that_want_one_revision_share_one_view(guest):
    cup, views = TournamentDriver(guest, 4).start(), []
    all_at_once(*[lambda: views.append(current_view(cup.code))] * 8)
    assert [view is views[0] for view in views] == [True] * 8


@pytest.mark.postgresql
def test_a_change_during_a_build_is_not_held_up_and_is_left_to_the_next(guest, monkeypatch):
    cup = TournamentDriver(guest, 2).start()
    award = AwardSeries(cup.gm, cup.code, "winners-1-1", rows.placed(Tournament(cup.code))[0].id)
    read_series = rows.series_changed_since

    def award_elsewhere_and_read(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as pool:
            pool.submit(bus.ask, award).result()
            pool.submit(lambda: connection.close()).result()
        return read_series(*arguments)

    monkeypatch.setattr(rows, "series_changed_since", award_elsewhere_and_read)
    seen = [board(cup).info for _ in range(2)]
    assert [(info.summary.phase, info.series[0].how, len(info.log)) for info in seen] == [
        (TournamentPhase.RUNNING, None, 1),
        (TournamentPhase.FINISHED, DecidedBy.AWARDED, 2),
    ]


def test_a_change_that_is_rolled_back_is_not_remembered(guest):
    cup = TournamentDriver(guest, 2).start()
    with transaction.atomic():
        running = RunningBracket(transactions.lock(cup.code))
        running.decide(running.row("winners-1-1"), 0, DecidedBy.AWARDED)
        running.advance()
        RunningBracket(running.tournament)
        transaction.set_rollback(True)
    cup.ask(PressReady, by=cup.players[0])
    assert board(cup).info.series[0].progress is SeriesStatus.CALLED


@pytest.mark.parametrize("change", [{"epoch": uuid4()}, {"revision": F("revision") - 1}])
def test_a_code_that_is_used_again_or_a_database_that_is_put_back_is_read_afresh(guest, change):
    cup = TournamentDriver(guest, 2).start()
    assert board(cup).info.series[0].progress is SeriesStatus.CALLED
    Tournament(cup.code).series.all().delete()
    Tournament.objects.update(**change)
    assert board(cup).info.series[0].progress is SeriesStatus.WAITING
