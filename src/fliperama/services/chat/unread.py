"""Counts what each player has not read yet."""

from uuid import UUID

from django.db.models import Count, Max, QuerySet

from fliperama.bus import handles
from fliperama.contracts.chat import (
    MAX_UNREAD_COUNT,
    ChatOverview,
    ChatScope,
    GetChatOverview,
    ListPrivateChats,
    NotificationKind,
)
from fliperama.services.chat import blocks, conversations, inbox
from fliperama.services.chat.conversations import EVERYONE, Conversation
from fliperama.services.chat.models import ChatMessage, ReadMarker

MAX_PARTNERS = 100


@handles(GetChatOverview)
def get_overview(request: GetChatOverview) -> ChatOverview:
    if request.actor is None:
        return ChatOverview({ChatScope.EVERYONE: 0}, [conversations.topic_of(EVERYONE)], 0, [])
    player_id = request.actor.player_id
    readable = {ChatScope.EVERYONE: Conversation(EVERYONE)}
    readable |= conversations.of_room_or_tournament(request.actor, request.code)
    keys = [conversation.key for conversation in readable.values()]
    last_read, countable = _last_read_ids(player_id, keys), _countable_for(player_id)
    unread = {
        scope: countable & conversation.messages().filter(id__gt=last_read.get(conversation.key, 0))
        for scope, conversation in readable.items()
    }
    unread[ChatScope.PRIVATE] = countable.filter(recipient_id=player_id, is_read=False)
    return ChatOverview(
        {scope: messages[:MAX_UNREAD_COUNT].count() for scope, messages in unread.items()},
        [conversations.topic_of(key) for key in keys],
        *inbox.unseen_count_and_toasts(player_id),
    )


@handles(ListPrivateChats)
def list_private_chats(request: ListPrivateChats) -> dict[UUID, int]:
    player_id = request.actor.player_id
    received = _countable_for(player_id).filter(recipient_id=player_id)
    sent = ChatMessage.objects.filter(author_id=player_id).exclude(recipient_id=None)
    latest = [
        *received.values_list("author_id").annotate(Max("id")),
        *sent.values_list("recipient_id").annotate(Max("id")),
    ]
    counts = dict(received.filter(is_read=False).values_list("author_id").annotate(Count("id")))
    latest.sort(key=lambda row: (row[0] in counts, row[1]), reverse=True)
    partners = list(dict.fromkeys(partner_id for partner_id, _ in latest))
    return {partner_id: counts.get(partner_id, 0) for partner_id in partners[:MAX_PARTNERS]}


def mark_read(player_id: UUID, partner_id: UUID | None, last: ChatMessage) -> None:
    """Check before writing: most fetches bring nothing new, and SQLite has only one writer."""
    if partner_id:
        mine = ChatMessage.objects.filter(conversation=last.conversation, recipient_id=player_id)
        unread = mine.filter(is_read=False, id__lte=last.id)
        if unread.exists():
            unread.update(is_read=True)
            inbox.mark_seen(player_id, NotificationKind.MESSAGE, partner_id)
        return
    lookup = {"player_id": player_id, "conversation": last.conversation}
    marker, _ = ReadMarker.objects.get_or_create({"last_read": last.id}, **lookup)
    if marker.last_read < last.id:
        ReadMarker.objects.filter(last_read__lt=last.id, **lookup).update(last_read=last.id)


def _countable_for(player_id: UUID) -> QuerySet[ChatMessage]:
    ignored = {player_id, *blocks.muted_by(player_id)}
    return ChatMessage.objects.exclude(author_id__in=ignored).exclude(text="")


def _last_read_ids(player_id: UUID, keys: list[str]) -> dict[str, int]:
    """Public messages from before a player's first visit count as read."""
    mine = ReadMarker.objects.filter(player_id=player_id, conversation__in=keys)
    last_read = dict(mine.values_list("conversation", "last_read"))
    if EVERYONE not in last_read:
        last = ChatMessage.objects.filter(conversation=EVERYONE).order_by("id").last()
        last_read[EVERYONE] = last.id if last else 0
        start = {"last_read": last_read[EVERYONE]}
        ReadMarker.objects.get_or_create(start, player_id=player_id, conversation=EVERYONE)
    return last_read
