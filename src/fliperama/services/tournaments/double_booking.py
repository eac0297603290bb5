"""Keeps a person who is in several tournaments to one call or match at a time."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.plain_sql import select_one
from fliperama.services.tournaments.models import UNDER_WAY, Entrant, Series, Tournament

CALLS_LOCK = "tournaments.calls"


def busy_elsewhere(tournament: Tournament, player_ids: Collection[UUID]) -> set[UUID]:
    """Return the players who are called or playing in another tournament.

    No other tournament calls anybody until this transaction ends. To avoid a deadlock, the caller
    locks no further tournament after this.
    """
    if not player_ids:
        return set()
    advisory_lock(CALLS_LOCK)
    if _is_alone(tournament):
        return set()
    return _busy(Entrant.objects.filter(player_id__in=player_ids).exclude(tournament=tournament))


def awaited_elsewhere(tournament: Tournament, player_ids: Collection[UUID]) -> set[UUID]:
    """Return the players whom another tournament is waiting to call."""
    if not player_ids or _is_alone(tournament):
        return set()
    awaited = _awaited().exclude(tournament=tournament).values_list("player_id", flat=True)
    return {player_id for player_id in awaited if player_id and player_id in player_ids}


def ready_to_call() -> list[str]:
    """The codes of the tournaments that wait for someone who is now free, longest wait first."""
    awaited = list(_awaited().order_by("awaited_since"))
    if not awaited:
        return []
    busy = _busy(Entrant.objects.filter(player_id__in={who.player_id for who in awaited}))
    return list(dict.fromkeys(who.tournament_id for who in awaited if who.player_id not in busy))


def _is_alone(tournament: Tournament) -> bool:
    """Usually no other tournament is under way, which is quick to find out."""
    phases = {phase.value for phase in UNDER_WAY}
    return not select_one(Tournament, "phase IN %s AND code <> %s LIMIT 1", phases, tournament.code)


def _awaited() -> QuerySet[Entrant]:
    return Entrant.objects.filter(
        awaited_since__isnull=False, tournament__phase=TournamentPhase.RUNNING
    )


def _busy(entrants: QuerySet[Entrant]) -> set[UUID]:
    playing = dict(entrants.filter(tournament__phase__in=UNDER_WAY).values_list("id", "player_id"))
    if not playing:
        return set()
    calls = Series.objects.filter(Q(first_called__in=playing) | Q(second_called__in=playing))
    called = {each for pair in calls.values_list("first_called", "second_called") for each in pair}
    return {who for entrant_id, who in playing.items() if who and entrant_id in called}
