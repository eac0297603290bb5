"""Who is online: those whose open pages have been reported lately."""

from collections.abc import Set
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.social import PRESENCE_TOPIC, PresenceChanged, ReportPresence
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.lobby import room_changes
from fliperama.services.lobby.models import Member, Presence, Room

LASTS = timedelta(seconds=25)


def online() -> QuerySet[Presence, UUID]:
    return Presence.objects.values_list("player_id", flat=True)


@handles(ReportPresence)
@transaction.atomic
def see_players(request: ReportPresence) -> None:
    advisory_lock("presence")  # Two instances would lock the same rows in different orders.
    now, known = timezone.now(), Presence.objects.filter(player_id__in=request.player_ids)
    known.update(seen_at=now)
    if come := request.player_ids - set(known.values_list("player_id", flat=True)):
        Presence.objects.bulk_create((Presence(i, now) for i in come), ignore_conflicts=True)
        _announce(come)


@after_outage("lobby")
def wait_for_pages_to_return(lost: timedelta) -> None:
    advisory_lock("presence")
    Presence.objects.update(seen_at=timezone.now())


@every(seconds=11, is_deadline=True)
@transaction.atomic
def notice_who_has_gone() -> None:
    """Their seats are held, but a room does not wait for its host nor a queue for its head."""
    advisory_lock("presence")
    stale = Presence.objects.filter(seen_at__lt=timezone.now() - LASTS)
    if gone := set(stale.values_list("player_id", flat=True)):
        stale.delete()
        Member.objects.filter(player_id__in=gone).update(queued_at=None)
        _announce(gone)


def _announce(player_ids: Set[UUID]) -> None:
    places = Member.objects.filter(player_id__in=player_ids).values("room_id")
    for room in (
        Room.objects.select_for_update().order_by("id").filter(id__in=places, kind=MatchKind.ONLINE)
    ):
        room_changes.settle(room)
    bus.push(PRESENCE_TOPIC, PresenceChanged())
