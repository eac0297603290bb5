"""All that is kept about one player: exporting it, handing it over, and forgetting it."""

from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import GuestLoggedIn, PlayerDeleted
from fliperama.contracts.chat import ExportChatData, News
from fliperama.services.chat import conversations, reports
from fliperama.services.chat.models import Bookmark, Message, Mute, Note, Pace, Report


@handles(ExportChatData)
def export_chat_data(request: ExportChatData) -> dict[str, Any]:
    player_id = request.actor.player_id
    fields = ("id", "conversation", "author_id", "recipient_id", "reply_to_id", "text", "sent_at")
    kept: dict[str, Any] = {
        "messages": Message.objects.filter(_to_or_from(player_id)).order_by("id").values(*fields),
        "muted": Mute.objects.filter(player_id=player_id).values("other_id", "blocks"),
        "reported": Report.objects.filter(reporter_id=player_id).values("message_id"),
        "read": Bookmark.objects.filter(player_id=player_id).values("conversation", "last_read"),
        "notifications": Note.objects.filter(player_id=player_id).order_by("id").values(),
    }
    return {name: msgspec.to_builtins(list(rows)) for name, rows in kept.items()}


@consumes(GuestLoggedIn, "chat")
def hand_over(event: GuestLoggedIn) -> None:
    """A guest who logs in takes their messages along, and their mutes in both directions."""
    guest_id, player_id = event.guest_id, event.player_id
    if guest_id == player_id:
        return
    Message.objects.filter(conversation=conversations.between(guest_id, player_id)).delete()
    private = Message.objects.filter(_to_or_from(guest_id)).exclude(recipient_id=None)
    for pair in set(private.values_list("author_id", "recipient_id")):
        (partner_id,) = set(filter(None, pair)) - {guest_id}
        theirs = Message.objects.filter(conversation=conversations.between(guest_id, partner_id))
        theirs.update(conversation=conversations.between(player_id, partner_id))
    Message.objects.filter(author_id=guest_id).update(author_id=player_id)
    Message.objects.filter(recipient_id=guest_id).update(recipient_id=player_id)
    for mute in Mute.objects.filter(Q(player_id=guest_id) | Q(other_id=guest_id)):
        one, other = (player_id if x == guest_id else x for x in (mute.player_id, mute.other_id))
        if one != other:
            Mute.objects.get_or_create({"blocks": mute.blocks}, player_id=one, other_id=other)
        mute.delete()
    Note.objects.filter(sender_id=guest_id, kind=News.MESSAGE).delete()


@consumes(PlayerDeleted, "chat")
def forget(event: PlayerDeleted) -> None:
    """Both sides of their private conversations go, since those are named for the pair."""
    player_id = event.player_id
    theirs = Message.objects.filter(_to_or_from(player_id))
    for message_id in {report.message_id for report in Report.objects.filter(message__in=theirs)}:
        reports.close(message_id)
    for message in {message.conversation: message for message in theirs.iterator()}.values():
        conversations.announce(message)
    theirs.delete()
    Report.objects.filter(reporter_id=player_id).delete()
    Mute.objects.filter(Q(player_id=player_id) | Q(other_id=player_id)).delete()
    Note.objects.filter(Q(player_id=player_id) | Q(sender_id=player_id)).delete()
    Bookmark.objects.filter(player_id=player_id).delete()
    Pace.objects.filter(player_id=player_id).delete()


def _to_or_from(player_id: UUID) -> Q:
    return Q(author_id=player_id) | Q(recipient_id=player_id)
