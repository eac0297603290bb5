"""Exports and deletes what `lobby` stores about one player."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.db.models import Q

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.lobby import ExportLobbyData
from fliperama.contracts.social import GetFriendList
from fliperama.services.lobby import friends, room_changes
from fliperama.services.lobby.models import (
    Friendship,
    Invitation,
    Member,
    MergedGuest,
    Presence,
    Room,
    Seeker,
)


@handles(ExportLobbyData)
def export(request: ExportLobbyData) -> dict[str, Any]:
    me = request.actor.player_id
    friend_list = friends.get_friend_list(GetFriendList(request.actor))
    tables: dict[str, Iterable[object]] = {
        "rooms": Room.objects.filter(members__player_id=me).values("code", "game", "mode"),
        "friends": ({"other_id": other} for other in friend_list.friends),
        "friend_requests_sent": ({"other_id": other} for other in friend_list.asked),
        "friend_requests_received": ({"other_id": other} for other in friend_list.asking),
        "invitations": Invitation.objects.filter(Q(host_id=me) | Q(guest_id=me)).values(),
    }
    return {name: msgspec.to_builtins(list(rows)) for name, rows in tables.items()}


@consumes(PlayerDeleted, "lobby")
def forget(event: PlayerDeleted) -> None:
    gone = event.player_id
    memberships = Member.objects.filter(player_id=gone)
    for room in (
        Room.objects.select_for_update().order_by("id").filter(id__in=memberships.values("room_id"))
    ):
        memberships.filter(room=room).delete()
        room_changes.save_and_announce(room)
    Friendship.objects.filter(Q(player_id=gone) | Q(other_id=gone)).delete()
    Invitation.objects.filter(Q(host_id=gone) | Q(guest_id=gone)).delete()
    Presence.objects.filter(player_id=gone).delete()
    MergedGuest.objects.filter(player_id=gone).delete()
    Seeker.objects.filter(player_id=gone).delete()
