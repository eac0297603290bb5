"""Gives a merged guest's messages, blocks and notifications to their account."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Q
from msgspec import structs

from fliperama import bus
from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn, player_topic
from fliperama.contracts.chat import ChatChanged, InboxChanged, NotificationKind
from fliperama.contracts.messages import Event
from fliperama.contracts.social import FriendListChanged
from fliperama.services.chat import conversations
from fliperama.services.chat.models import Bookmark, MergedGuest, Message, Mute, Note, Report

SomeEvent = TypeVar("SomeEvent", bound=Event)


@consumes(GuestLoggedIn, "chat")
def merge_guest(event: GuestLoggedIn) -> None:
    guest_id, player_id = event.guest_id, event.player_id
    if guest_id == player_id:
        return
    MergedGuest.add(guest_id, player_id)
    _move_messages(guest_id, player_id)
    _move_mutes(guest_id, player_id)
    _move_notes(guest_id, player_id)
    for bookmark in Bookmark.objects.filter(player_id=guest_id):
        place = {"player_id": player_id, "conversation": bookmark.conversation}
        Bookmark.objects.filter(last_read__lt=bookmark.last_read, **place).delete()
        Bookmark.objects.get_or_create({"last_read": bookmark.last_read}, **place)
    already_reported = Report.objects.filter(reporter_id=player_id).values("message_id")
    reports = Report.objects.filter(reporter_id=guest_id)
    reports.exclude(message_id__in=already_reported).update(reporter_id=player_id)
    reports.delete()
    Bookmark.objects.filter(player_id=guest_id).delete()
    for update in (ChatChanged(), InboxChanged(), FriendListChanged()):
        bus.push(player_topic(player_id), update)


def with_current_ids(event: SomeEvent, *fields: str) -> SomeEvent:
    """News may be on its way to or from a guest while they are merged."""
    ids: dict[str, UUID] = {field: getattr(event, field) for field in fields}
    owners = MergedGuest.locked_accounts_of(ids.values())
    return structs.replace(event, **{field: owners.get(who, who) for field, who in ids.items()})


def _move_messages(guest_id: UUID, player_id: UUID) -> None:
    """What the two wrote to each other goes, since nobody has a conversation with themselves."""
    Message.objects.filter(conversation=conversations.between(guest_id, player_id)).delete()
    sent, received = (
        Message.objects.filter(**{f: guest_id}) for f in ("author_id", "recipient_id")
    )
    partners = {
        *sent.values_list("recipient_id", flat=True),
        *received.values_list("author_id", flat=True),
    }
    for partner_id in filter(None, partners):
        theirs = Message.objects.filter(conversation=conversations.between(guest_id, partner_id))
        theirs.update(conversation=conversations.between(player_id, partner_id))
    sent.update(author_id=player_id)
    received.update(recipient_id=player_id)


def _move_mutes(guest_id: UUID, player_id: UUID) -> None:
    """In both directions. Of a mute and a block of the same player, the block stays."""
    for mute in Mute.objects.filter(Q(player_id=guest_id) | Q(other_id=guest_id)):
        one, other = (player_id if x == guest_id else x for x in (mute.player_id, mute.other_id))
        if one != other:
            keep = Mute.objects.update_or_create if mute.blocks else Mute.objects.get_or_create
            keep({"blocks": mute.blocks}, player_id=one, other_id=other)
        mute.delete()


def _move_notes(guest_id: UUID, player_id: UUID) -> None:
    """Of two notifications on one subject, the later stays."""
    for note in Note.objects.filter(Q(player_id=guest_id) | Q(sender_id=guest_id)):
        note.player_id = player_id if note.player_id == guest_id else note.player_id
        if note.sender_id == guest_id:
            note.sender_id = player_id
            if note.kind in (NotificationKind.MESSAGE, NotificationKind.FRIENDSHIP):
                note.subject = str(player_id)
        twins = Note.objects.filter(player_id=note.player_id, kind=note.kind, subject=note.subject)
        twins = twins.exclude(id=note.id)
        if twins.filter(sent_at__gt=note.sent_at).exists():
            note.delete()
        else:
            twins.delete()
            note.save()
