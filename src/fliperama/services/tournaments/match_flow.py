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
from fliperama.contracts.tournaments.state import DecidedBy, LogAction, SeriesMatch, TournamentPhase
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import (
    double_booking,
    fixtures,
    material,
    phases,
    rows,
    transactions,
)
from fliperama.services.tournaments.models import Series, Tournament
from fliperama.services.tournaments.rows import FirstTurn, SeriesRow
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
        tournament = transactions.lock(code)
        transactions.push_change(tournament)
        extended = F("deadline") + lost
        calls.filter(tournament=tournament).update(deadline=extended, revision=tournament.revision)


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
        tournament, row = found
        row.is_live = True
        transactions.push_change(tournament, [row])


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


@consumes(MatchFinished, "tournaments")
def take_result(event: MatchFinished) -> None:
    if not (found := _end_match(event.fixture.match_id)):
        return
    running, row = found
    match, gone = _series_match(event), event.outcome.gone
    if event.fixture.seed is None:
        row.played += (match,)
    elif match.scores:
        _record_turn(row, match, event.fixture.seed)
    recent = row.played[-MAX_CANCELLED:]
    is_stuck = len(recent) == MAX_CANCELLED and not any(match.scores for match in recent)
    if max(row.wins) > running.tournament.settings.best_of // 2:
        winner = row.wins.index(max(row.wins))
        how = DecidedBy.FORFEIT if row.played[-1].is_forfeit else DecidedBy.PLAYED
        running.decide(row, winner, how)
    elif is_stuck and gone and not running.tournament.settings.is_party:
        _forfeit(running, row, list(gone))
    running.end_call(row.key)
    running.advance()


def _close_overdue_calls(running: RunningTournament) -> None:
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
            _forfeit(running, row, absent)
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
    running = RunningTournament(found[0])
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
        winner=_side_with_most([-rank for rank in outcome.result.ranks]),
        scores=game.mode(fixture.mode).team_scores(figures),
        figures=tuple({figure.id: seat[figure.id] for figure in game.figures} for seat in figures),
        is_forfeit=bool(outcome.gone),
    )


def _record_turn(row: SeriesRow, turn: SeriesMatch, seed: int) -> None:
    """Store the first of two turns at one keyboard, or combine the second with it into a match."""
    if row.first_turn is None:
        row.first_turn = FirstTurn(seed, turn)
        return
    first, row.first_turn = row.first_turn.match, None
    both = SeriesMatch(
        match_ids=first.match_ids + turn.match_ids,
        winner=_side_with_most([*first.scores, *turn.scores]),
        scores=first.scores + turn.scores,
        figures=first.figures + turn.figures,
        duration_ms=first.duration_ms + turn.duration_ms,
        finished_at=turn.finished_at,
    )
    row.played += (both,)


def _side_with_most(values: list[int]) -> int | None:
    return None if len(set(values)) == 1 else values.index(max(values))


def _forfeit(running: RunningTournament, row: SeriesRow, absent: list[int]) -> None:
    running.decide(row, 1 - absent[0] if len(absent) == 1 else None, DecidedBy.NO_SHOW)
    for side in absent:
        entrant = running.called_to(row)[side]
        log(running.tournament, LogAction.NO_SHOW, entrant=entrant, key=row.key)
