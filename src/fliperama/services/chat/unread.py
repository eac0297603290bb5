"""Counts what each player has not read yet."""

from collections import Counter
from collections.abc import Set
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.chat import (
    ChatChanged,
    ChatOverview,
    GetChatOverviews,
    ListPrivateChats,
    MarkRead,
    NotificationKind,
)
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.plain_sql import select
from fliperama.services.chat import blocks, inbox
from fliperama.services.chat.conversations import EVERYONE, Conversation
from fliperama.services.chat.models import ChatMessage, ReadMarker
from fliperama.services.chat.rows import MarkerRow

MAX_PARTNERS = 100


@handles(GetChatOverviews)
def get_overviews(request: GetChatOverviews) -> dict[UUID, ChatOverview]:
    ids, last_read = request.player_ids, _last_read_ids(request.player_ids)
    mutes = blocks.MuteTable(ids)
    unread = ChatMessage.objects.filter(recipient_id__in=ids, is_read=False).exclude(text="")
    by_sender = unread.values_list("recipient_id", "author_id").annotate(Count("id"))
    private: Counter[UUID | None] = Counter()
    for player_id, author_id, count in by_sender:
        private[player_id] += 0 if player_id and author_id in mutes.muted[player_id] else count
    news = inbox.unseen_counts_and_toasts(ids, mutes)
    return {
        who: ChatOverview(last_read[who], frozenset(mutes.muted[who]), private[who], *news[who])
        for who in ids
    }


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


@handles(MarkRead)
def mark_read(request: MarkRead) -> None:
    """Check before writing: often nothing is new, and SQLite has only one writer."""
    markers = ReadMarker.objects.filter(conversation=request.key)
    theirs = markers.filter(player_id__in=request.player_ids)
    last_read = dict(theirs.values_list("player_id", "last_read"))
    behind = [who for who in request.player_ids if last_read.get(who, 0) < request.message_id]
    if not behind:
        return
    with transaction.atomic():
        advisory_lock(f"read:{request.key}")  # Two instances would lock rows in different orders.
        _add_markers(request.key, request.message_id, set(behind) - set(last_read))
        theirs.filter(last_read__lt=request.message_id).update(last_read=request.message_id)
        for player_id in behind:
            bus.push(player_topic(player_id), ChatChanged())


def mark_read_by(player_id: UUID, conversation: Conversation, message_id: int) -> None:
    if conversation.partner_id is None:
        mark_read(MarkRead(conversation.key, message_id, frozenset({player_id})))
        return
    received = conversation.messages().filter(recipient_id=player_id)
    unread = received.filter(is_read=False, id__lte=message_id)
    if unread.exists():
        unread.update(is_read=True)
        inbox.mark_seen(player_id, NotificationKind.MESSAGE, conversation.partner_id)


def _countable_for(player_id: UUID) -> QuerySet[ChatMessage]:
    ignored = {player_id, *blocks.muted_by(player_id)}
    return ChatMessage.objects.exclude(author_id__in=ignored).exclude(text="")


def _last_read_ids(player_ids: Set[UUID]) -> dict[UUID, dict[str, int]]:
    """Public messages from before a player's first visit count as read."""
    last_read: dict[UUID, dict[str, int]] = {player_id: {} for player_id in player_ids}
    for marker in select(MarkerRow, ReadMarker, "player_id IN %s", player_ids):
        last_read[marker.player_id][marker.conversation] = marker.last_read
    if newcomers := {who for who in player_ids if EVERYONE not in last_read[who]}:
        latest = Conversation(EVERYONE).messages().aggregate(id=Max("id"))["id"] or 0
        _add_markers(EVERYONE, latest, newcomers)
        for player_id in newcomers:
            last_read[player_id][EVERYONE] = latest
    return last_read


def _add_markers(key: str, message_id: int, player_ids: Set[UUID]) -> None:
    markers = (
        ReadMarker(player_id=who, conversation=key, last_read=message_id)
        for who in sorted(player_ids)
    )
    ReadMarker.objects.bulk_create(markers, ignore_conflicts=True)
