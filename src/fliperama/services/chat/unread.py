"""Counts what each player has not read yet."""

from uuid import UUID

from django.db.models import Count, Max, QuerySet

from fliperama.bus import handles
from fliperama.contracts.chat import (
    MAX_COUNTED,
    ChatOverview,
    ChatScope,
    GetChatOverview,
    ListPrivateChats,
    NotificationKind,
)
from fliperama.services.chat import blocks, conversations, inbox
from fliperama.services.chat.conversations import EVERYONE, Conversation
from fliperama.services.chat.models import Bookmark, Message

MAX_PARTNERS = 100


@handles(GetChatOverview)
def get_overview(request: GetChatOverview) -> ChatOverview:
    if request.actor is None:
        return ChatOverview({ChatScope.EVERYONE: 0}, [conversations.topic_of(EVERYONE)], 0, [])
    player_id = request.actor.player_id
    open_ones = {ChatScope.EVERYONE: Conversation(EVERYONE)}
    open_ones |= conversations.of_place(request.actor, request.code)
    keys = [conversation.key for conversation in open_ones.values()]
    last_read, heard = _bookmarks(player_id, keys), _heard_by(player_id)
    waiting = {
        scope: heard & conversation.messages().filter(id__gt=last_read.get(conversation.key, 0))
        for scope, conversation in open_ones.items()
    }
    waiting[ChatScope.PRIVATE] = heard.filter(recipient_id=player_id, is_read=False)
    return ChatOverview(
        {scope: messages[:MAX_COUNTED].count() for scope, messages in waiting.items()},
        [conversations.topic_of(key) for key in keys],
        *inbox.news_for(player_id),
    )


@handles(ListPrivateChats)
def list_partners(request: ListPrivateChats) -> dict[UUID, int]:
    player_id = request.actor.player_id
    received = _heard_by(player_id).filter(recipient_id=player_id)
    sent = Message.objects.filter(author_id=player_id).exclude(recipient_id=None)
    latest = [
        *received.values_list("author_id").annotate(Max("id")),
        *sent.values_list("recipient_id").annotate(Max("id")),
    ]
    counts = dict(received.filter(is_read=False).values_list("author_id").annotate(Count("id")))
    latest.sort(key=lambda row: (row[0] in counts, row[1]), reverse=True)
    partners = list(dict.fromkeys(partner_id for partner_id, _ in latest))
    return {partner_id: counts.get(partner_id, 0) for partner_id in partners[:MAX_PARTNERS]}


def mark_read(player_id: UUID, partner_id: UUID | None, last: Message) -> None:
    """It looks before it writes: most fetches bring nothing new, and SQLite has one writer."""
    if partner_id:
        mine = Message.objects.filter(conversation=last.conversation, recipient_id=player_id)
        waiting = mine.filter(is_read=False, id__lte=last.id)
        if waiting.exists():
            waiting.update(is_read=True)
            inbox.settle(player_id, NotificationKind.MESSAGE, partner_id)
        return
    place = {"player_id": player_id, "conversation": last.conversation}
    bookmark, _ = Bookmark.objects.get_or_create({"last_read": last.id}, **place)
    if bookmark.last_read < last.id:
        Bookmark.objects.filter(last_read__lt=last.id, **place).update(last_read=last.id)


def _heard_by(player_id: UUID) -> QuerySet[Message]:
    unheard = {player_id, *blocks.hidden_from(player_id)}
    return Message.objects.exclude(author_id__in=unheard).exclude(text="")


def _bookmarks(player_id: UUID, keys: list[str]) -> dict[str, int]:
    """What everyone said before a player first came is history to them, not news."""
    mine = Bookmark.objects.filter(player_id=player_id, conversation__in=keys)
    last_read = dict(mine.values_list("conversation", "last_read"))
    if EVERYONE not in last_read:
        last = Message.objects.filter(conversation=EVERYONE).order_by("id").last()
        last_read[EVERYONE] = last.id if last else 0
        start = {"last_read": last_read[EVERYONE]}
        Bookmark.objects.get_or_create(start, player_id=player_id, conversation=EVERYONE)
    return last_read
