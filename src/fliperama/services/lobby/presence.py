"""Records who is online: the players whose open pages `web` has reported lately."""

from collections.abc import Set
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.social import PRESENCE_TOPIC, ListOnline, PresenceChanged, ReportPresence
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.lobby import room_changes
from fliperama.services.lobby.models import Member, Presence, Room

PRESENCE_TIMEOUT = timedelta(seconds=25)
MAX_ONLINE_LISTED = 1000


def online() -> QuerySet[Presence, UUID]:
    return Presence.objects.values_list("player_id", flat=True)


@handles(ListOnline)
def list_online(request: ListOnline) -> list[UUID]:
    return list(online()[:MAX_ONLINE_LISTED])


@handles(ReportPresence)
@transaction.atomic
def report_presence(request: ReportPresence) -> None:
    advisory_lock("presence")  # Two instances would lock the same rows in different orders.
    now, known = timezone.now(), Presence.objects.filter(player_id__in=request.player_ids)
    known.update(seen_at=now)
    if arrived := request.player_ids - set(known.values_list("player_id", flat=True)):
        Presence.objects.bulk_create((Presence(i, now) for i in arrived), ignore_conflicts=True)
        _announce(arrived)


@after_outage("lobby")
def wait_for_pages_to_return(lost: timedelta) -> None:
    advisory_lock("presence")
    Presence.objects.update(seen_at=timezone.now())


@every(seconds=11, is_deadline=True)
@transaction.atomic
def expire_presence() -> None:
    """Players who go offline keep their seats, but stop hosting and leave any queue."""
    advisory_lock("presence")
    stale = Presence.objects.filter(seen_at__lt=timezone.now() - PRESENCE_TIMEOUT)
    if gone := set(stale.values_list("player_id", flat=True)):
        stale.delete()
        Member.objects.filter(player_id__in=gone).update(queued_at=None)
        _announce(gone)


def _announce(player_ids: Set[UUID]) -> None:
    memberships = Member.objects.filter(player_id__in=player_ids).values("room_id")
    for room in (
        Room.objects.select_for_update()
        .order_by("id")
        .filter(id__in=memberships, kind=MatchKind.ONLINE)
    ):
        room_changes.save_and_announce(room)
    bus.push(PRESENCE_TOPIC, PresenceChanged())
