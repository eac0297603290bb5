"""Who is online: those whose open pages have been reported lately."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.bus import every, handles
from fliperama.contracts.lobby import PUBLIC_ROOMS_TOPIC, PublicRoomsChanged, Stage
from fliperama.contracts.social import PRESENCE_TOPIC, PresenceChanged, SeePlayers
from fliperama.services.lobby import changes
from fliperama.services.lobby.models import Member, Presence, Room

LASTS = timedelta(seconds=25)


def online() -> QuerySet[Presence, UUID]:
    return Presence.objects.values_list("player_id", flat=True)


@handles(SeePlayers)
@transaction.atomic
def see_players(request: SeePlayers) -> None:
    now, ids = timezone.now(), request.player_ids
    if Presence.objects.filter(player_id__in=ids).update(seen_at=now) < len(ids):
        Presence.objects.bulk_create((Presence(i, now) for i in ids), ignore_conflicts=True)
        _announce()


@every(seconds=11)
@transaction.atomic
def notice_who_has_gone() -> None:
    """Their seats are held, but a room does not wait for its host nor a queue for its head."""
    stale = Presence.objects.filter(seen_at__lt=timezone.now() - LASTS)
    gone = list(stale.values_list("player_id", flat=True))
    if not gone:
        return
    stale.delete()
    places = Member.objects.filter(player_id__in=gone)
    for room in Room.objects.select_for_update().filter(id__in=places.values("room_id")):
        places.filter(room=room).update(queued_at=None)
        heir = room.members.filter(is_removed=False, player_id__in=online()).first()
        if heir and room.host_id in gone and room.stage == Stage.OPEN:
            room.host_id = heir.player_id
        changes.settle(room)
    _announce()


def _announce() -> None:
    bus.push(PRESENCE_TOPIC, PresenceChanged())
    bus.push(PUBLIC_ROOMS_TOPIC, PublicRoomsChanged())
