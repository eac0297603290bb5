"""A GM's rulings: awarding a series, replaying one and disqualifying. Each is logged."""

from django.db import transaction

from fliperama.bus import handles
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.gm_requests import AwardSeries, Disqualify, ReplaySeries
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.state import (
    DecidedBy,
    EntrantStatus,
    LogAction,
    TournamentPhase,
)
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.formats.bracket import UNCONTESTED, Pairing, SeriesResult
from fliperama.services.tournaments.models import UNDER_WAY, Tournament
from fliperama.services.tournaments.running import RunningTournament
from fliperama.services.tournaments.transactions import log, notify


@handles(AwardSeries)
@transaction.atomic
def award_series(request: AwardSeries) -> None:
    running = RunningTournament(_lock_started(request))
    pairing, needed = _contested(running, request.key), running.tournament.settings.best_of // 2 + 1
    pair = [running.entrants[seed] for seed in pairing.sides]
    winner = next((side for side, who in enumerate(pair) if who.id == request.entrant_id), None)
    if winner is None or not 0 <= request.loser_wins < needed:
        raise Refusal(Reason.BAD_RULING)
    row = running.row(request.key)
    same_winner = pairing.result is not None and pairing.result.winner == winner
    if not same_winner:
        running.undo(request.key)
    wins = (request.loser_wins, needed) if winner else (needed, request.loser_wins)
    scores, leavers = (row.scores, row.leavers) if same_winner else ((0, 0), ())
    result = SeriesResult(winner, DecidedBy.AWARDED, wins, scores, leavers)
    running.bracket.results[row.key] = result
    act = LogAction.CORRECTED if pairing.result else LogAction.AWARDED
    log(running.tournament, act, request.actor, pair[winner], request.key, request.note)
    _notify_and_advance(running, pairing)


@handles(ReplaySeries)
@transaction.atomic
def replay_series(request: ReplaySeries) -> None:
    running = RunningTournament(_lock_started(request))
    pairing = _contested(running, request.key)
    running.undo(request.key)
    row = running.row(request.key)
    # With `only_latest`, an unfinished match, a forfeit or an award is what gets wiped, and the
    # finished matches stay. But if those had already won the series, the last of them is wiped.
    is_unfinished = row.match_id or row.first_turn or pairing.result
    is_won = max(row.wins) > running.tournament.settings.best_of // 2
    if not request.only_latest:
        row.played = ()
    elif is_won or not is_unfinished:
        row.played = row.played[:-1]
    row.first_turn = None
    running.end_call(row.key)
    log(running.tournament, LogAction.REPLAYED, request.actor, key=request.key, note=request.note)
    _notify_and_advance(running, pairing)


@handles(Disqualify)
@transaction.atomic
def disqualify(request: Disqualify) -> None:
    tournament = _lock_started(request)
    entrant = transactions.entrant_of(tournament, request.entrant_id)
    if entrant.status == EntrantStatus.ABSENT:
        raise Refusal(Reason.BAD_RULING)
    if entrant.status != EntrantStatus.DISQUALIFIED:
        entrant.status = EntrantStatus.DISQUALIFIED
        entrant.save()
        log(tournament, LogAction.DISQUALIFIED, request.actor, entrant, note=request.note)
        notify(tournament, TournamentNewsKind.RULING, [entrant.player_id])
        if entrant.player_id:
            transactions.log_moderation(request, ModerationAction.REMOVED, entrant.player_id)
        RunningTournament(tournament).advance()


def _lock_started(request: TournamentRequest[None]) -> Tournament:
    tournament = transactions.lock_as_gm(request)
    if tournament.phase not in (*UNDER_WAY, TournamentPhase.FINISHED):
        raise Refusal(Reason.NOT_RUNNING)
    return tournament


def _contested(running: RunningTournament, key: str) -> Pairing:
    """Return the series' pairing. Refuses a bye, a walkover, or one that lacks an entrant."""
    pairing = running.pairing(key)
    if min(pairing.sides) < 0 or (pairing.result and pairing.result.how in UNCONTESTED):
        raise Refusal(Reason.BAD_RULING)
    return pairing


def _notify_and_advance(running: RunningTournament, pairing: Pairing) -> None:
    concerned = (running.entrants[seed].player_id for seed in pairing.sides)
    notify(running.tournament, TournamentNewsKind.RULING, concerned)
    running.advance()
