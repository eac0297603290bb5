"""A one-off conversion: marks the forfeits in series stored before matches had `is_forfeit`."""

from uuid import UUID

import msgspec
from django.db import transaction
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.state import DecidedBy
from fliperama.runtime.periodic_jobs import DONE, every
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.formats.bracket import SeriesResult
from fliperama.services.tournaments.models import Series

SERIES_PER_RUN = 50


@every(seconds=5)
def mark_old_forfeits() -> object:
    """This cannot be a migration, because only `matches` knows who left a match."""
    batch = list(Series.objects.filter(may_hide_forfeits=True)[:SERIES_PER_RUN])
    for row in batch:
        won = [match.match_ids[0] for match in row.matches if match.winner is not None]
        if forfeited := set(filter(_was_left, won)):
            _mark(row, forfeited)
        Series.objects.filter(id=row.id).update(may_hide_forfeits=False)
    return None if batch else DONE


def _was_left(match_id: UUID) -> bool:
    try:
        outcome = bus.ask(GetMatch(None, match_id)).outcome
    except Refusal as refusal:
        if refusal.reason is not Reason.NO_SUCH_MATCH:
            raise
        return False
    return bool(outcome and outcome.gone)


@transaction.atomic
def _mark(stale: Series, forfeited: set[UUID]) -> None:
    tournament = transactions.lock(stale.tournament_id)
    for row in tournament.series.filter(id=stale.id):  # A ruling may have deleted it.
        for stored, match in zip(row.played, row.matches, strict=True):
            stored["is_forfeit"] = match.is_forfeit or match.match_ids[0] in forfeited
        result = msgspec.convert(row.result, SeriesResult | None)
        if result and result.how in (DecidedBy.PLAYED, DecidedBy.NO_SHOW):
            is_forfeit = result.how is DecidedBy.PLAYED and row.matches[-1].is_forfeit
            how = DecidedBy.FORFEIT if is_forfeit else result.how
            result = replace(result, how=how, scores=row.scores, leavers=row.leavers)
            row.result = msgspec.to_builtins(result)
        row.save()
        transactions.save_and_push(tournament)
