"""A one-off conversion: marks the forfeits in series stored before matches had `is_forfeit`."""

from uuid import UUID

from django.db import transaction
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.state import DecidedBy
from fliperama.runtime.periodic_jobs import DONE, every
from fliperama.services.tournaments import rows, transactions
from fliperama.services.tournaments.models import Series

SERIES_PER_RUN = 50


@every(seconds=5)
def mark_old_forfeits() -> object:
    """This cannot be a migration, because only `matches` knows who left a match."""
    unchecked = Series.objects.filter(may_hide_forfeits=True)
    batch = list(unchecked.values_list("id", flat=True)[:SERIES_PER_RUN])
    for series_id in batch:
        if row := rows.series_with_id(series_id):
            won = [match.match_ids[0] for match in row.played if match.winner is not None]
            if forfeited := set(filter(_was_left, won)):
                _mark(row.tournament_id, series_id, forfeited)
        Series.objects.filter(id=series_id).update(may_hide_forfeits=False)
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
def _mark(code: str, series_id: int, forfeited: set[UUID]) -> None:
    tournament = transactions.lock(code)
    if (row := rows.series_with_id(series_id)) is None:  # A ruling may have deleted it.
        return
    row.played = tuple(
        replace(match, is_forfeit=match.is_forfeit or match.match_ids[0] in forfeited)
        for match in row.played
    )
    if (result := row.result) and result.how in (DecidedBy.PLAYED, DecidedBy.NO_SHOW):
        is_forfeit = result.how is DecidedBy.PLAYED and row.played[-1].is_forfeit
        how = DecidedBy.FORFEIT if is_forfeit else result.how
        row.result = replace(result, how=how, scores=row.scores, leavers=row.leavers)
    transactions.push_change(tournament, [row])
