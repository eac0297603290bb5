"""Takes a series from its call to its result: Ready, no-shows, and the events from `matches`."""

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
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.player_requests import PressReady
from fliperama.contracts.tournaments.state import DecidedBy, LogAction, SeriesMatch, TournamentPhase
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import double_booking, material, phases, transactions
from fliperama.services.tournaments.models import Series
from fliperama.services.tournaments.running import RunningTournament
from fliperama.services.tournaments.transactions import log, notify

MAX_CANCELLED = 3
"""After this many cancelled matches in a row, whoever missed the last one forfeits.

Otherwise someone who presses Ready and never connects would hold everyone up for good.
"""


@handles(PressReady)
@transaction.atomic
def press_ready(request: PressReady) -> None:
    actor, tournament = request.actor, transactions.lock(request.code)
    actor.require(Role.PLAYER)
    running = RunningTournament(tournament)
    if tournament.settings.is_party and not tournament.is_managed_by(actor):
        raise Refusal(Reason.NOT_GM)
    for row in running.rows.values():
        pair = enumerate(running.called_to(row))
        sides = [side for side, who in pair if who.nickname or who.player_id == actor.player_id]
        if sides:
            if sides[0] not in row.ready:
                keyboard = actor.player_id if tournament.settings.is_party else None
                running.get_ready(row, sides, keyboard)
                notify(tournament, TournamentNewsKind.CALL_OVER, [actor.player_id])
                transactions.save_and_push(tournament)
            return
    raise Refusal(Reason.NOT_CALLED)


@after_outage("tournaments")
def extend_calls(lost: timedelta) -> None:
    calls = Series.objects.filter(deadline__isnull=False)
    for code in sorted(set(calls.values_list("tournament_id", flat=True))):
        tournament = transactions.lock(code)
        calls.filter(tournament=tournament).update(deadline=F("deadline") + lost)
        transactions.save_and_push(tournament)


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
                RunningTournament(tournament).advance(yields_players=False)


@consumes(MatchStarted, "tournaments")
def open_the_doors(event: MatchStarted) -> None:
    """Mark the series as live, so that pages link to its match."""
    if found := _series_of(event.match_id):
        running, row = found
        row.is_live = True
        row.save()
        transactions.save_and_push(running.tournament)


@consumes(MatchRefused, "tournaments")
def pause_for_the_gm(event: MatchRefused) -> None:
    """Pause the tournament, since requesting the match again would only be refused again."""
    if found := _series_of(event.match_id):
        running, row = found
        row.match_id = None
        running.end_call(row)
        if event.reason is Reason.NO_SUCH_MATERIAL:
            material.drop(running.tournament)
        elif running.tournament.phase == TournamentPhase.RUNNING:
            phases.pause(running, actor=None)
        running.advance()


@consumes(MatchFinished, "tournaments")
def take_result(event: MatchFinished) -> None:
    if not (found := _series_of(event.fixture.match_id)):
        return
    running, row = found
    match, gone = _series_match(event), event.outcome.gone
    if event.fixture.seed is None:
        row.played.append(msgspec.to_builtins(match))
    elif match.scores:
        _record_turn(row, match, event.fixture.seed)
    recent = row.matches[-MAX_CANCELLED:]
    is_stuck = len(recent) == MAX_CANCELLED and not any(match.scores for match in recent)
    if max(row.wins) > running.tournament.settings.best_of // 2:
        winner = row.wins.index(max(row.wins))
        how = DecidedBy.FORFEIT if row.matches[-1].is_forfeit else DecidedBy.PLAYED
        running.decide(row, winner, how)
    elif is_stuck and gone and not running.tournament.settings.is_party:
        _forfeit(running, row, list(gone))
    row.match_id = None
    running.end_call(row)
    running.advance()


def _close_overdue_calls(running: RunningTournament) -> None:
    now = timezone.now()
    overdue = [row for row in running.rows.values() if row.deadline and row.deadline <= now]
    called = [who.player_id for row in overdue for who in running.called_to(row) if who.player_id]
    # One person can come to have two calls, as when a guest logs in to an account that has one.
    busy = double_booking.busy_elsewhere(running.tournament, called)
    for row in overdue:
        absent = [side for side in (0, 1) if side not in row.ready]
        if any(running.called_to(row)[side].player_id in busy for side in absent):
            running.end_call(row)
        else:
            _forfeit(running, row, absent)
    if overdue:  # The tournament may have been cancelled while this waited for its lock.
        running.advance()


def _series_of(match_id: UUID) -> tuple[RunningTournament, Series] | None:
    """Lock the match's tournament and return it with the match's series.

    Returns None if the match is not a tournament's, was called off, or has been counted already.
    """
    series = Series.objects.filter(match_id=match_id).first()
    if series is None:
        return None
    running = RunningTournament(transactions.lock(series.tournament_id))
    row = running.row(series.key)
    return (running, row) if row.match_id == match_id else None


def _series_match(event: MatchFinished) -> SeriesMatch:
    fixture, outcome = event.fixture, event.outcome
    match = SeriesMatch((fixture.match_id,), None, (), (), outcome.duration_ms, outcome.finished_at)
    if outcome.result is None:
        return match
    game, figures = find_game(fixture.game), outcome.result.figures
    return replace(
        match,
        winner=_side_with_most([-rank for rank in outcome.result.ranks]),
        scores=game.mode(fixture.mode).team_scores(figures),
        figures=tuple({figure.id: seat[figure.id] for figure in game.figures} for seat in figures),
        is_forfeit=bool(outcome.gone),
    )


def _record_turn(row: Series, turn: SeriesMatch, seed: int) -> None:
    """Store the first of two turns at one keyboard, or combine the second with it into a match."""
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


def _forfeit(running: RunningTournament, row: Series, absent: list[int]) -> None:
    running.decide(row, 1 - absent[0] if len(absent) == 1 else None, DecidedBy.NO_SHOW)
    for side in absent:
        entrant = running.called_to(row)[side]
        log(running.tournament, LogAction.NO_SHOW, entrant=entrant, key=row.key)
