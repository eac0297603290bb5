"""Takes a series from its call to its result: Ready, no-shows, and the events from `matches`."""

from datetime import timedelta
from uuid import UUID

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
from fliperama.contracts.tournaments.state import SeriesMatch, TournamentPhase
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import (
    arenas,
    double_booking,
    fixtures,
    material,
    phases,
    rows,
    transactions,
)
from fliperama.services.tournaments.models import Series, Tournament
from fliperama.services.tournaments.rows import SeriesRow
from fliperama.services.tournaments.running import load_running
from fliperama.services.tournaments.running.base import RunningTournament
from fliperama.services.tournaments.running.bracket import RunningBracket
from fliperama.services.tournaments.transactions import notify


@handles(PressReady)
@transaction.atomic
def press_ready(request: PressReady) -> None:
    actor, tournament = request.actor, transactions.lock(request.code)
    actor.require(Role.PLAYER)
    is_party = tournament.settings.is_party
    if is_party and not tournament.is_managed_by(actor):
        raise Refusal(Reason.NOT_GM)
    row, sides = _call_to_answer(tournament, actor.player_id)
    if set(sides) <= set(row.ready):
        return
    row.ready = tuple(sorted({*row.ready, *sides}))
    if len(row.ready) == 2:
        pair = rows.called_to(row)
        numbers = {who.id: _bot_number(tournament, who.id) for who in pair if who.bot_level}
        fixtures.request_match(
            tournament, row, pair, numbers, actor.player_id if is_party else None
        )
    notify(tournament, TournamentNewsKind.CALL_OVER, [actor.player_id])
    transactions.push_change(tournament, [row])


@after_outage("tournaments")
def extend_calls(lost: timedelta) -> None:
    calls = Series.objects.filter(deadline__isnull=False)
    for code in sorted(set(calls.values_list("tournament_id", flat=True))):
        extend_calls_of(transactions.lock(code), lost)


def extend_calls_of(tournament: Tournament, more: timedelta) -> None:
    transactions.push_change(tournament)
    calls = tournament.series.filter(deadline__isnull=False)
    calls.update(deadline=F("deadline") + more, revision=tournament.revision)


@every(seconds=1, is_deadline=True)
def forfeit_no_shows() -> None:
    overdue = Series.objects.filter(deadline__lte=timezone.now())
    for code in set(overdue.values_list("tournament_id", flat=True)):
        with transaction.atomic():
            _close_overdue_calls(RunningBracket(transactions.lock(code)))


@every(seconds=1)
def call_those_freed_elsewhere() -> None:
    for code in double_booking.ready_to_call():
        with transaction.atomic():
            tournament = transactions.lock(code)
            if tournament.phase == TournamentPhase.RUNNING:
                load_running(tournament).advance(yields_players=False)


@consumes(MatchStarted, "tournaments")
def open_the_doors(event: MatchStarted) -> None:
    """Mark the series as live, so that pages link to its match."""
    if found := _series_of(event.match_id):
        tournament, row = found
        row.is_live = True
        transactions.push_change(tournament, [row])
    else:
        arenas.open_warm_up(event.match_id)


@consumes(MatchRefused, "tournaments")
def pause_for_the_gm(event: MatchRefused) -> None:
    """Pause the tournament, since requesting the match again would only be refused again."""
    if found := _end_match(event.match_id):
        running, row = found
        running.end_call(row.key)
        if event.reason is Reason.NO_SUCH_MATERIAL:
            material.drop(running.tournament)
        elif running.tournament.phase == TournamentPhase.RUNNING:
            phases.pause(running, actor=None)
        running.advance()
    else:
        arenas.end_warm_up(event.match_id, has_left=False)


@consumes(MatchFinished, "tournaments")
def take_result(event: MatchFinished) -> None:
    fixture, gone = event.fixture, event.outcome.gone
    if fixture.is_warm_up:
        arenas.end_warm_up(fixture.match_id, has_left=bool(gone))
    elif found := _end_match(fixture.match_id):
        running, row = found
        running.count_match(row, _series_match(event), gone, fixture.seed)
        running.end_call(row.key)
        running.advance()


def _close_overdue_calls(running: RunningBracket) -> None:
    late = running.tournament.series.filter(deadline__lte=timezone.now()).order_by("id")
    overdue = [running.row(key) for key in late.values_list("key", flat=True)]
    called = [who.player_id for row in overdue for who in running.called_to(row) if who.player_id]
    # One person can come to have two calls, as when a guest logs in to an account that has one.
    busy = double_booking.busy_elsewhere(running.tournament, called)
    for row in overdue:
        absent = [side for side in (0, 1) if side not in row.ready]
        if any(running.called_to(row)[side].player_id in busy for side in absent):
            running.end_call(row.key)
        else:
            running.forfeit(row, absent)
    if overdue:  # The tournament may have been cancelled while this waited for its lock.
        running.advance()


def _call_to_answer(tournament: Tournament, player_id: UUID) -> tuple[SeriesRow, list[int]]:
    """Return the series for which this player presses Ready, and the sides that they press for."""
    if tournament.settings.is_party:
        if row := rows.series_at_keyboard(tournament):
            return row, [side for side, who in enumerate(rows.called_to(row)) if who.nickname]
    elif (own := rows.entry_of(tournament, player_id)) and (row := rows.series_calling(own)):
        return row, [row.called.index(own.id)]
    raise Refusal(Reason.NOT_CALLED)


def _bot_number(tournament: Tournament, entrant_id: int) -> int:
    return tournament.entrants.filter(id__lte=entrant_id).exclude(bot_level="").count()


def _series_of(match_id: UUID) -> tuple[Tournament, SeriesRow] | None:
    """Lock the match's tournament and return it with the match's series.

    Returns None if the match is not a tournament's, was called off, or has been counted already.
    """
    if (unlocked := rows.series_of_match(match_id)) is None:
        return None
    tournament = transactions.lock(unlocked.tournament_id)
    row = rows.series_of_match(match_id)
    return (tournament, row) if row else None


def _end_match(match_id: UUID) -> tuple[RunningTournament, SeriesRow] | None:
    """Like `_series_of`, but the series stops waiting for the match, and the bracket is loaded."""
    if not (found := _series_of(match_id)):
        return None
    running = load_running(found[0])
    row = running.row(found[1].key)
    row.match_id = None
    return running, row


def _series_match(event: MatchFinished) -> SeriesMatch:
    fixture, outcome = event.fixture, event.outcome
    match = SeriesMatch((fixture.match_id,), None, (), (), outcome.duration_ms, outcome.finished_at)
    if outcome.result is None:
        return match
    game, figures = find_game(fixture.game), outcome.result.figures
    return replace(
        match,
        winner=rows.side_with_most([-rank for rank in outcome.result.ranks]),
        scores=game.mode(fixture.mode).team_scores(figures),
        figures=tuple({figure.id: seat[figure.id] for figure in game.figures} for seat in figures),
        is_forfeit=bool(outcome.gone),
    )
