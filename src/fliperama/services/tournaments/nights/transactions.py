"""The steps that changes to a night share: locking, checking and saving."""

from django.utils import timezone

from fliperama import bus
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.nights import (
    NIGHTS_TOPIC,
    ItemStatus,
    NightChanged,
    NightsChanged,
    night_topic,
)
from fliperama.runtime import plain_sql
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.models import UNFINISHED, Night, Tournament


def find_night(code: str, for_update: bool = False) -> Night:
    if code.isalnum() and (
        found := plain_sql.select_one(Night, "code = %s", code.upper(), for_update=for_update)
    ):
        return found
    raise Refusal(Reason.NO_SUCH_NIGHT)


def lock_night(code: str) -> Night:
    return find_night(code, for_update=True)


def lock_night_as_gm(request: TournamentRequest[None]) -> Night:
    night = lock_night(request.code)
    if not night.is_managed_by(request.actor):
        raise Refusal(Reason.NOT_GM)
    return night


def unfinished(night: Night) -> Night:
    if night.phase not in UNFINISHED:
        raise Refusal(Reason.NIGHT_OVER)
    return night


def lock_current(night: Night) -> Tournament | None:
    """Lock the current item's tournament. None in a break, in a raid, or if it has just ended."""
    code = (
        night.items.filter(status=ItemStatus.CURRENT).values_list("tournament", flat=True).first()
    )
    tournament = transactions.lock(code) if code else None
    return tournament if tournament and tournament.phase in UNFINISHED else None


def save_night(night: Night, *, lists: bool = False) -> None:
    """Save it and refresh its open pages. With `lists`, refresh the lists of nights too."""
    night.revision += 1
    night.changed_at = timezone.now()
    night.save()
    bus.push(night_topic(night.code), NightChanged())
    if lists:
        bus.push(NIGHTS_TOPIC, NightsChanged())
