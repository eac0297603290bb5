"""Gives a merged guest's messages, blocks and notifications to their account."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Q
from msgspec import structs

from fliperama import bus
from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn, player_topic
from fliperama.contracts.chat import EDITS_TOPIC, ChatChanged, InboxChanged, NotificationKind
from fliperama.contracts.messages import Event
from fliperama.contracts.social import FriendListChanged
from fliperama.services.chat import conversations
from fliperama.services.chat.models import (
    ChatMessage,
    MergedGuest,
    MessageReport,
    Mute,
    Notification,
    ReadMarker,
)

SomeEvent = TypeVar("SomeEvent", bound=Event)


@consumes(GuestLoggedIn, "chat")
def merge_guest(event: GuestLoggedIn) -> None:
    guest_id, player_id = event.guest_id, event.player_id
    if guest_id == player_id:
        return
    MergedGuest.add(guest_id, player_id)
    _move_messages(guest_id, player_id)
    _move_mutes(guest_id, player_id)
    _move_notifications(guest_id, player_id)
    for marker in ReadMarker.objects.filter(player_id=guest_id):
        lookup = {"player_id": player_id, "conversation": marker.conversation}
        ReadMarker.objects.filter(last_read__lt=marker.last_read, **lookup).delete()
        ReadMarker.objects.get_or_create({"last_read": marker.last_read}, **lookup)
    already_reported = MessageReport.objects.filter(reporter_id=player_id).values("message_id")
    reports = MessageReport.objects.filter(reporter_id=guest_id)
    reports.exclude(message_id__in=already_reported).update(reporter_id=player_id)
    reports.delete()
    ReadMarker.objects.filter(player_id=guest_id).delete()
    for update in (ChatChanged(), InboxChanged(), FriendListChanged()):
        bus.push(player_topic(player_id), update)
    bus.push(EDITS_TOPIC, ChatChanged())


def with_current_ids(event: SomeEvent, *fields: str) -> SomeEvent:
    """Replace merged guests' ids in these fields: the event may be older than the merge."""
    ids: dict[str, UUID] = {field: getattr(event, field) for field in fields}
    accounts = MergedGuest.locked_accounts_of(ids.values())
    return structs.replace(event, **{field: accounts.get(who, who) for field, who in ids.items()})


def _move_messages(guest_id: UUID, player_id: UUID) -> None:
    """Messages between the two are deleted, since a player cannot write to themselves."""
    ChatMessage.objects.filter(
        conversation=conversations.private_conversation_key(guest_id, player_id)
    ).delete()
    sent, received = (
        ChatMessage.objects.filter(**{f: guest_id}) for f in ("author_id", "recipient_id")
    )
    partners = {
        *sent.values_list("recipient_id", flat=True),
        *received.values_list("author_id", flat=True),
    }
    for partner_id in filter(None, partners):
        theirs = ChatMessage.objects.filter(
            conversation=conversations.private_conversation_key(guest_id, partner_id)
        )
        theirs.update(conversation=conversations.private_conversation_key(player_id, partner_id))
    sent.update(author_id=player_id)
    received.update(recipient_id=player_id)


def _move_mutes(guest_id: UUID, player_id: UUID) -> None:
    """Move mutes by and of the guest. Where a mute and a block collide, the block stays."""
    for mute in Mute.objects.filter(Q(player_id=guest_id) | Q(other_id=guest_id)):
        bus.push(player_topic(mute.player_id), ChatChanged())
        one, other = (player_id if x == guest_id else x for x in (mute.player_id, mute.other_id))
        if one != other:
            keep = Mute.objects.update_or_create if mute.blocks else Mute.objects.get_or_create
            keep({"blocks": mute.blocks}, player_id=one, other_id=other)
        mute.delete()


def _move_notifications(guest_id: UUID, player_id: UUID) -> None:
    """Where two notifications end up with the same subject, the later one stays."""
    for notification in Notification.objects.filter(Q(player_id=guest_id) | Q(sender_id=guest_id)):
        notification.player_id = (
            player_id if notification.player_id == guest_id else notification.player_id
        )
        if notification.sender_id == guest_id:
            notification.sender_id = player_id
            if notification.kind in (NotificationKind.MESSAGE, NotificationKind.FRIENDSHIP):
                notification.subject = str(player_id)
        duplicates = Notification.objects.filter(
            player_id=notification.player_id, kind=notification.kind, subject=notification.subject
        )
        duplicates = duplicates.exclude(id=notification.id)
        if duplicates.filter(sent_at__gt=notification.sent_at).exists():
            notification.delete()
        else:
            duplicates.delete()
            notification.save()
