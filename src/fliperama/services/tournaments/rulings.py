"""What a GM can overrule. Each act goes into the log."""

from django.db import transaction

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments import (
    Act,
    Award,
    Disqualify,
    Headline,
    How,
    Phase,
    PlayAgain,
    Status,
)
from fliperama.services.tournaments import changes
from fliperama.services.tournaments.formats.bracket import UNCONTESTED, Meeting, Verdict
from fliperama.services.tournaments.models import UNDER_WAY, Tournament
from fliperama.services.tournaments.run import Run


@handles(Award)
@transaction.atomic
def award(request: Award) -> None:
    run = Run(_started(request.actor, request.code))
    meeting, needed = _contested(run, request.key), run.tournament.plan.best_of // 2 + 1
    pair = [run.entrants[seed] for seed in meeting.sides]
    winner = next((side for side, who in enumerate(pair) if who.id == request.entrant_id), None)
    if winner is None or not 0 <= request.loser_wins < needed:
        raise Refusal(Reason.BAD_RULING)
    row = run.row(request.key)
    stands = meeting.verdict is not None and meeting.verdict.winner == winner
    if not stands:
        run.undo(request.key)
    wins = (request.loser_wins, needed) if winner else (needed, request.loser_wins)
    scores, leavers = (row.scores, row.leavers) if stands else ((0, 0), ())
    run.bracket.verdicts[request.key] = Verdict(winner, How.AWARDED, wins, scores, leavers)
    act = Act.CORRECTED if meeting.verdict else Act.AWARDED
    changes.log(run.tournament, act, request.actor, pair[winner], request.key, request.note)
    _conclude(run, meeting)


@handles(PlayAgain)
@transaction.atomic
def play_again(request: PlayAgain) -> None:
    run = Run(_started(request.actor, request.code))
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
    changes.log(run.tournament, Act.REPLAYED, request.actor, key=request.key, note=request.note)
    _conclude(run, meeting)


@handles(Disqualify)
@transaction.atomic
def disqualify(request: Disqualify) -> None:
    tournament = _started(request.actor, request.code)
    entrant = changes.entrant_of(tournament, request.entrant_id)
    if entrant.status == Status.ABSENT:
        raise Refusal(Reason.BAD_RULING)
    if entrant.status != Status.DISQUALIFIED:
        entrant.status = Status.DISQUALIFIED
        entrant.save()
        changes.log(tournament, Act.DISQUALIFIED, request.actor, entrant, note=request.note)
        changes.tell(tournament, Headline.RULING, [entrant.player_id])
        Run(tournament).advance()


def _started(actor: Actor, code: str) -> Tournament:
    tournament = changes.lock_as_gm(actor, code)
    if tournament.phase not in (*UNDER_WAY, Phase.FINISHED):
        raise Refusal(Reason.NOT_RUNNING)
    return tournament


def _contested(run: Run, key: str) -> Meeting:
    meeting = run.meeting(key)
    if min(meeting.sides) < 0 or (meeting.verdict and meeting.verdict.how in UNCONTESTED):
        raise Refusal(Reason.BAD_RULING)
    return meeting


def _conclude(run: Run, meeting: Meeting) -> None:
    concerned = (run.entrants[seed].player_id for seed in meeting.sides)
    changes.tell(run.tournament, Headline.RULING, concerned)
    run.advance()
