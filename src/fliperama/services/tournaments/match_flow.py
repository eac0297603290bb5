"""From a call to a result: Ready, no-shows, and what `matches` reports."""

from datetime import timedelta
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchFinished, MatchRefused, MatchStarted
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    DecidedBy,
    LogAction,
    PressReady,
    SeriesMatch,
    TournamentNewsKind,
    TournamentPhase,
)
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import double_booking, material, phases, transactions
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import Series
from fliperama.services.tournaments.running import RunningTournament

MAX_CANCELLED = 3
"""In a row. Otherwise someone who presses Ready and never connects holds everyone up for good."""


@handles(PressReady)
@transaction.atomic
def press_ready(request: PressReady) -> None:
    actor, tournament = request.actor, transactions.lock(request.code)
    actor.require(Role.PLAYER)
    run = RunningTournament(tournament)
    if run.is_party and not tournament.is_managed_by(actor):
        raise Refusal(RefusalReason.NOT_GM)
    for row in run.rows.values():
        pair = enumerate(run.called_to(row))
        if sides := [
            side for side, who in pair if who.nickname or who.player_id == actor.player_id
        ]:
            if sides[0] not in row.ready:
                run.get_ready(row, sides, actor.player_id if run.is_party else None)
                transactions.tell(tournament, TournamentNewsKind.CALL_OVER, [actor.player_id])
                transactions.announce(tournament)
            return
    raise Refusal(RefusalReason.NOT_CALLED)


@after_outage("tournaments")
def extend_calls(lost: timedelta) -> None:
    calls = Series.objects.filter(deadline__isnull=False)
    for code in sorted(set(calls.values_list("tournament_id", flat=True))):
        tournament = transactions.lock(code)
        calls.filter(tournament=tournament).update(deadline=F("deadline") + lost)
        transactions.announce(tournament)


@every(seconds=1, is_deadline=True)
def forfeit_no_shows() -> None:
    overdue = Series.objects.filter(deadline__lte=timezone.now())
    for code in set(overdue.values_list("tournament_id", flat=True)):
        with transaction.atomic():
            _close_overdue_calls(RunningTournament(transactions.lock(code)))


@every(seconds=1)
def call_those_freed_elsewhere() -> None:
    for code in double_booking.ready_to_call():
        with transaction.atomic():
            tournament = transactions.lock(code)
            if tournament.phase == TournamentPhase.RUNNING:
                RunningTournament(tournament).advance(gives_way=False)


@consumes(MatchStarted, "tournaments")
def open_the_doors(event: MatchStarted) -> None:
    if found := _series_of(event.match_id):
        run, row = found
        row.is_live = True
        row.save()
        transactions.announce(run.tournament)


@consumes(MatchRefused, "tournaments")
def pause_for_the_gm(event: MatchRefused) -> None:
    """Asking again at once would only be refused again."""
    if found := _series_of(event.match_id):
        run, row = found
        row.match_id = None
        run.end_call(row)
        if event.reason is RefusalReason.NO_SUCH_MATERIAL:
            material.drop(run.tournament)
        elif run.tournament.phase == TournamentPhase.RUNNING:
            phases.pause(run, actor=None)
        run.advance()


@consumes(MatchFinished, "tournaments")
def take_result(event: MatchFinished) -> None:
    if not (found := _series_of(event.fixture.match_id)):
        return
    run, row = found
    bout, gone = _bout(event), event.outcome.gone
    if event.fixture.seed is None:
        row.played.append(msgspec.to_builtins(bout))
    elif bout.scores:
        _take_turn(row, bout, event.fixture.seed)
    recent = row.bouts[-MAX_CANCELLED:]
    is_stuck = len(recent) == MAX_CANCELLED and not any(bout.scores for bout in recent)
    if max(row.wins) > run.tournament.plan.best_of // 2:
        winner = row.wins.index(max(row.wins))
        how = DecidedBy.FORFEIT if row.bouts[-1].is_forfeit else DecidedBy.PLAYED
        run.bracket.verdicts[row.key] = SeriesResult(winner, how, row.wins, row.scores, row.leavers)
    elif is_stuck and gone and not run.is_party:
        _forfeit(run, row, list(gone))
    row.match_id = None
    run.end_call(row)
    run.advance()


def _close_overdue_calls(run: RunningTournament) -> None:
    now = timezone.now()
    overdue = [row for row in run.rows.values() if row.deadline and row.deadline <= now]
    called = [who.player_id for row in overdue for who in run.called_to(row) if who.player_id]
    # One person can come to have two calls, as when a guest logs in to an account that has one.
    busy = double_booking.busy_elsewhere(run.tournament, called)
    for row in overdue:
        absent = [side for side in (0, 1) if side not in row.ready]
        if any(run.called_to(row)[side].player_id in busy for side in absent):
            run.end_call(row)
        else:
            _forfeit(run, row, absent)
    if overdue:  # The tournament may have been cancelled while this waited for its lock.
        run.advance()


def _series_of(match_id: UUID) -> tuple[RunningTournament, Series] | None:
    """None for a match that is not a tournament's, was called off, or has been counted."""
    series = Series.objects.filter(match_id=match_id).first()
    if series is None:
        return None
    run = RunningTournament(transactions.lock(series.tournament_id))
    row = run.row(series.key)
    return (run, row) if row.match_id == match_id else None


def _bout(event: MatchFinished) -> SeriesMatch:
    fixture, outcome = event.fixture, event.outcome
    bout = SeriesMatch((fixture.match_id,), None, (), (), outcome.duration_ms, outcome.finished_at)
    if outcome.result is None:
        return bout
    game, figures = find_game(fixture.game), outcome.result.figures
    return replace(
        bout,
        winner=_side_with_most([-rank for rank in outcome.result.ranks]),
        scores=game.mode(fixture.mode).team_scores(figures),
        figures=tuple({figure.id: seat[figure.id] for figure in game.figures} for seat in figures),
        is_forfeit=bool(outcome.gone),
    )


def _take_turn(row: Series, turn: SeriesMatch, seed: int) -> None:
    if row.first_turn is None:
        row.first_turn = {"seed": seed, "bout": msgspec.to_builtins(turn)}
        return
    first, row.first_turn = msgspec.convert(row.first_turn["bout"], SeriesMatch), None
    both = SeriesMatch(
        match_ids=first.match_ids + turn.match_ids,
        winner=_side_with_most([*first.scores, *turn.scores]),
        scores=first.scores + turn.scores,
        figures=first.figures + turn.figures,
        duration_ms=first.duration_ms + turn.duration_ms,
        finished_at=turn.finished_at,
    )
    row.played.append(msgspec.to_builtins(both))


def _side_with_most(values: list[int]) -> int | None:
    return None if len(set(values)) == 1 else values.index(max(values))


def _forfeit(run: RunningTournament, row: Series, absent: list[int]) -> None:
    winner = 1 - absent[0] if len(absent) == 1 else None
    run.bracket.verdicts[row.key] = SeriesResult(
        winner, DecidedBy.NO_SHOW, row.wins, row.scores, row.leavers
    )
    for side in absent:
        transactions.log(
            run.tournament, LogAction.NO_SHOW, entrant=run.called_to(row)[side], key=row.key
        )
