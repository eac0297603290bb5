"""Marks the forfeits in series that were stored before a bout said whether it was one."""

from uuid import UUID

import msgspec
from django.db import transaction
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import DecidedBy
from fliperama.runtime.periodic_jobs import every
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import Series

SERIES_PER_RUN = 50


@every(seconds=5)
def mark_old_forfeits() -> None:
    """Only `matches` knows who left a match, so a migration could not do this."""
    for row in Series.objects.filter(may_hide_forfeits=True)[:SERIES_PER_RUN]:
        won = [bout.match_ids[0] for bout in row.bouts if bout.winner is not None]
        if forfeited := set(filter(_was_left, won)):
            _mark(row, forfeited)
        Series.objects.filter(id=row.id).update(may_hide_forfeits=False)


def _was_left(match_id: UUID) -> bool:
    try:
        outcome = bus.ask(GetMatch(None, match_id)).outcome
    except Refusal as refusal:
        if refusal.reason is not RefusalReason.NO_SUCH_MATCH:
            raise
        return False
    return bool(outcome and outcome.gone)


@transaction.atomic
def _mark(stale: Series, forfeited: set[UUID]) -> None:
    tournament = transactions.lock(stale.tournament_id)
    for row in tournament.series.filter(id=stale.id):  # A ruling may have deleted it.
        bouts = [
            replace(b, is_forfeit=b.is_forfeit or b.match_ids[0] in forfeited) for b in row.bouts
        ]
        row.played = msgspec.to_builtins(bouts)
        verdict = msgspec.convert(row.verdict, SeriesResult | None)
        if verdict and verdict.how in (DecidedBy.PLAYED, DecidedBy.NO_SHOW):
            how = (
                DecidedBy.FORFEIT
                if verdict.how is DecidedBy.PLAYED and bouts[-1].is_forfeit
                else verdict.how
            )
            verdict = replace(verdict, how=how, scores=row.scores, leavers=row.leavers)
            row.verdict = msgspec.to_builtins(verdict)
        row.save()
        transactions.announce(tournament)
