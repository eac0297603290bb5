"""A GM's rulings: awards, replays, disqualifying and a Swiss's length. Each is logged."""

from django.db import transaction
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.gm_requests import (
    AwardSeries,
    Disqualify,
    ReplaySeries,
    SetSwissRounds,
)
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.settings import MAX_SWISS_ROUNDS, TournamentFormat
from fliperama.contracts.tournaments.state import (
    DecidedBy,
    EntrantStatus,
    LogAction,
    TournamentPhase,
)
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.formats import swiss
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import PLACED, UNDER_WAY, Tournament
from fliperama.services.tournaments.rows import EntrantRow
from fliperama.services.tournaments.running import load_running
from fliperama.services.tournaments.running.base import RunningTournament
from fliperama.services.tournaments.running.bracket import RunningBracket
from fliperama.services.tournaments.transactions import log, notify


@handles(AwardSeries)
@transaction.atomic
def award_series(request: AwardSeries) -> None:
    running = load_running(_lock_started(request))
    pair, before = running.contested(request.key)
    needed = running.tournament.settings.best_of // 2 + 1
    winner = next((side for side, who in enumerate(pair) if who.id == request.entrant_id), None)
    if winner is None or not 0 <= request.loser_wins < needed:
        raise Refusal(Reason.BAD_RULING)
    row = running.row(request.key)
    same_winner = before is not None and before.winner == winner
    if not same_winner:
        running.undo(request.key)
    wins = (request.loser_wins, needed) if winner else (needed, request.loser_wins)
    scores, leavers = (row.scores, row.leavers) if same_winner else ((0, 0), ())
    running.set_result(row, SeriesResult(winner, DecidedBy.AWARDED, wins, scores, leavers))
    act = LogAction.CORRECTED if before else LogAction.AWARDED
    log(running.tournament, act, request.actor, pair[winner], request.key, request.note)
    _notify_and_advance(running, pair)


@handles(ReplaySeries)
@transaction.atomic
def replay_series(request: ReplaySeries) -> None:
    running = load_running(_lock_started(request))
    pair, before = running.contested(request.key)
    running.undo(request.key)
    row = running.row(request.key)
    # With `only_latest`, an unfinished match, a forfeit or an award is what gets wiped, and the
    # finished matches stay. But if those had already won the series, the last of them is wiped.
    is_unfinished = row.match_id or row.first_turn or before
    is_won = max(row.wins) > running.tournament.settings.best_of // 2
    if not request.only_latest:
        row.played = ()
    elif is_won or not is_unfinished:
        row.played = row.played[:-1]
    row.first_turn = None
    running.end_call(row.key)
    log(running.tournament, LogAction.REPLAYED, request.actor, key=request.key, note=request.note)
    _notify_and_advance(running, pair)


@handles(Disqualify)
@transaction.atomic
def disqualify(request: Disqualify) -> None:
    tournament = _lock_started(request)
    entrant = transactions.entrant_of(tournament, request.entrant_id)
    if entrant.status not in PLACED:
        raise Refusal(Reason.BAD_RULING)
    if entrant.status != EntrantStatus.DISQUALIFIED:
        entrant.status = EntrantStatus.DISQUALIFIED
        entrant.save()
        log(tournament, LogAction.DISQUALIFIED, request.actor, entrant, note=request.note)
        notify(tournament, TournamentNewsKind.RULING, [entrant.player_id])
        if entrant.player_id:
            transactions.log_moderation(request, ModerationAction.REMOVED, entrant.player_id)
        load_running(tournament).advance()


@handles(SetSwissRounds)
@transaction.atomic
def handle_swiss_rounds(request: SetSwissRounds) -> None:
    set_swiss_rounds(_lock_started(request), request.rounds, request.actor)


def set_swiss_rounds(tournament: Tournament, rounds: int, actor: Actor) -> None:
    if tournament.settings.format is not TournamentFormat.SWISS:
        raise Refusal(Reason.BAD_PLAN, "format")
    running = RunningBracket(tournament)
    bracket, before = running.bracket, running.bracket.rounds
    if not bracket.paired_rounds <= rounds <= swiss.round_count(bracket.count, MAX_SWISS_ROUNDS):
        raise Refusal(Reason.BAD_PLAN, "swiss_rounds")
    bracket.settings = replace(tournament.settings, swiss_rounds=rounds)
    tournament.set_settings(bracket.settings)
    if rounds != before:
        log(tournament, LogAction.ROUND_ADDED if rounds > before else LogAction.ROUNDS_CUT, actor)
    running.advance()


def _lock_started(request: TournamentRequest[None]) -> Tournament:
    """A night's item that was cut short takes rulings too, since its results count."""
    tournament = transactions.lock_as_gm(request)
    is_cut_short = tournament.night and tournament.phase == TournamentPhase.CANCELLED
    if tournament.phase not in (*UNDER_WAY, TournamentPhase.FINISHED) and not is_cut_short:
        raise Refusal(Reason.NOT_RUNNING)
    return tournament


def _notify_and_advance(running: RunningTournament, pair: list[EntrantRow]) -> None:
    notify(running.tournament, TournamentNewsKind.RULING, (who.player_id for who in pair))
    running.advance()
