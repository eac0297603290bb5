"""Exports and deletes all the chat data of one player."""

from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.chat import ExportChatData
from fliperama.services.chat import conversations, reports
from fliperama.services.chat.models import (
    ChatMessage,
    MergedGuest,
    MessageReport,
    Mute,
    Notification,
    ReadMarker,
)


@handles(ExportChatData)
def export_chat_data(request: ExportChatData) -> dict[str, Any]:
    player_id = request.actor.player_id
    fields = ("id", "conversation", "author_id", "recipient_id", "reply_to_id", "text", "sent_at")
    kept: dict[str, Any] = {
        "messages": ChatMessage.objects.filter(_to_or_from(player_id))
        .order_by("id")
        .values(*fields),
        "muted": Mute.objects.filter(player_id=player_id).values("other_id", "blocks"),
        "reported": MessageReport.objects.filter(reporter_id=player_id).values("message_id"),
        "read": ReadMarker.objects.filter(player_id=player_id).values("conversation", "last_read"),
        "notifications": Notification.objects.filter(player_id=player_id).order_by("id").values(),
    }
    return {name: msgspec.to_builtins(list(rows)) for name, rows in kept.items()}


@consumes(PlayerDeleted, "chat")
def delete_player_data(event: PlayerDeleted) -> None:
    """Both sides of a private conversation are deleted, since its key holds the player's id."""
    player_id = event.player_id
    theirs = ChatMessage.objects.filter(_to_or_from(player_id))
    for message_id in {
        report.message_id for report in MessageReport.objects.filter(message__in=theirs)
    }:
        reports.close(message_id)
    for message in {message.conversation: message for message in theirs.iterator()}.values():
        conversations.push_change(message)
    theirs.delete()
    MessageReport.objects.filter(reporter_id=player_id).delete()
    Mute.objects.filter(Q(player_id=player_id) | Q(other_id=player_id)).delete()
    Notification.objects.filter(Q(player_id=player_id) | Q(sender_id=player_id)).delete()
    ReadMarker.objects.filter(player_id=player_id).delete()
    MergedGuest.objects.filter(player_id=player_id).delete()


def _to_or_from(player_id: UUID) -> Q:
    return Q(author_id=player_id) | Q(recipient_id=player_id)
