"""What a GM can overrule. Each act goes into the log."""

from django.db import transaction

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    AwardSeries,
    DecidedBy,
    Disqualify,
    EntrantStatus,
    LogAction,
    ReplaySeries,
    TournamentNewsKind,
    TournamentPhase,
)
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.formats.bracket import UNCONTESTED, Pairing, SeriesResult
from fliperama.services.tournaments.models import UNDER_WAY, Tournament
from fliperama.services.tournaments.running import RunningTournament


@handles(AwardSeries)
@transaction.atomic
def award(request: AwardSeries) -> None:
    run = RunningTournament(_started(request.actor, request.code))
    meeting, needed = _contested(run, request.key), run.tournament.plan.best_of // 2 + 1
    pair = [run.entrants[seed] for seed in meeting.sides]
    winner = next((side for side, who in enumerate(pair) if who.id == request.entrant_id), None)
    if winner is None or not 0 <= request.loser_wins < needed:
        raise Refusal(RefusalReason.BAD_RULING)
    row = run.row(request.key)
    stands = meeting.verdict is not None and meeting.verdict.winner == winner
    if not stands:
        run.undo(request.key)
    wins = (request.loser_wins, needed) if winner else (needed, request.loser_wins)
    scores, leavers = (row.scores, row.leavers) if stands else ((0, 0), ())
    run.bracket.verdicts[request.key] = SeriesResult(
        winner, DecidedBy.AWARDED, wins, scores, leavers
    )
    act = LogAction.CORRECTED if meeting.verdict else LogAction.AWARDED
    transactions.log(run.tournament, act, request.actor, pair[winner], request.key, request.note)
    _conclude(run, meeting)


@handles(ReplaySeries)
@transaction.atomic
def play_again(request: ReplaySeries) -> None:
    run = RunningTournament(_started(request.actor, request.code))
    meeting = _contested(run, request.key)
    run.undo(request.key)
    row = run.row(request.key)
    # A forfeit or an award is itself the latest thing, unless it overruled a played-out series.
    is_unfinished = row.match_id or row.first_turn or meeting.verdict
    is_won = max(row.wins) > run.tournament.plan.best_of // 2
    if not request.only_latest:
        row.played = []
    elif is_won or not is_unfinished:
        row.played = row.played[:-1]
    row.first_turn = None
    run.end_call(row)
    transactions.log(
        run.tournament, LogAction.REPLAYED, request.actor, key=request.key, note=request.note
    )
    _conclude(run, meeting)


@handles(Disqualify)
@transaction.atomic
def disqualify(request: Disqualify) -> None:
    tournament = _started(request.actor, request.code)
    entrant = transactions.entrant_of(tournament, request.entrant_id)
    if entrant.status == EntrantStatus.ABSENT:
        raise Refusal(RefusalReason.BAD_RULING)
    if entrant.status != EntrantStatus.DISQUALIFIED:
        entrant.status = EntrantStatus.DISQUALIFIED
        entrant.save()
        transactions.log(
            tournament, LogAction.DISQUALIFIED, request.actor, entrant, note=request.note
        )
        transactions.tell(tournament, TournamentNewsKind.RULING, [entrant.player_id])
        RunningTournament(tournament).advance()


def _started(actor: Actor, code: str) -> Tournament:
    tournament = transactions.lock_as_gm(actor, code)
    if tournament.phase not in (*UNDER_WAY, TournamentPhase.FINISHED):
        raise Refusal(RefusalReason.NOT_RUNNING)
    return tournament


def _contested(run: RunningTournament, key: str) -> Pairing:
    meeting = run.meeting(key)
    if min(meeting.sides) < 0 or (meeting.verdict and meeting.verdict.how in UNCONTESTED):
        raise Refusal(RefusalReason.BAD_RULING)
    return meeting


def _conclude(run: RunningTournament, meeting: Pairing) -> None:
    concerned = (run.entrants[seed].player_id for seed in meeting.sides)
    transactions.tell(run.tournament, TournamentNewsKind.RULING, concerned)
    run.advance()
