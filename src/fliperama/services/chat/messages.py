"""Sends messages, and reads them back by the page."""

from collections.abc import Set
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from fliperama.bus import handles
from fliperama.contracts.chat import (
    MAX_UNREAD_COUNT,
    MESSAGES_PER_PAGE,
    ChatMessageInfo,
    ChatPage,
    NotificationKind,
    ReadChat,
    ReadRecentChat,
    RecentConversation,
    SendMessage,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import folded
from fliperama.runtime.plain_sql import select
from fliperama.services.chat import blocks, conversations, inbox, limits, screening, text, unread
from fliperama.services.chat.conversations import Conversation
from fliperama.services.chat.models import ChatMessage
from fliperama.services.chat.rows import MessageRow


@handles(SendMessage)
def send_message(request: SendMessage) -> int:
    author_id, channel = request.actor.player_id, request.channel
    conversation = conversations.resolve(request.actor, channel)
    cleaned, is_slowed = screening.screen(request.actor, channel, text.clean_message(request.text))
    recipient_id = conversation.partner_id
    if recipient_id:
        blocks.require_player_exists(recipient_id)
    with transaction.atomic():
        if recipient_id:
            blocks.blocks_of(author_id).require_none_with(recipient_id)
        if is_slowed and not limits.SLOWED_WRITES.try_spend(author_id):
            raise Refusal(Reason.CHAT_SLOW)
        limits.WRITES_PER_PLAYER.spend(author_id)
        message = ChatMessage.objects.create(
            conversation=conversation.key,
            epoch=conversation.epoch,
            author_id=author_id,
            recipient_id=recipient_id,
            text=cleaned,
            folded=folded(cleaned),
            reply_to=find(conversation, request.reply_to) if request.reply_to else None,
        )
        if recipient_id and author_id not in blocks.muted_by(recipient_id):
            inbox.notify(recipient_id, NotificationKind.MESSAGE, author_id, sender_id=author_id)
        conversations.push_change(message, channel.code.upper())
    return message.id


@handles(ReadChat)
def read_chat(request: ReadChat) -> ChatPage:
    conversation = conversations.resolve(request.actor, request.channel)
    muted = blocks.muted_by(request.actor.player_id) if request.actor else set()
    found = conversation.messages().exclude(author_id__in=muted)
    words = text.search_words(request.search)
    for word in words:
        found = found.filter(folded__contains=word)
    earlier = found.filter(id__lt=request.before) if request.before else found
    rows = earlier.order_by("-id").values_list(*MessageRow.__struct_fields__)
    latest = _with_quotes([MessageRow(*row) for row in rows[: MESSAGES_PER_PAGE + 1]])
    page = latest[-MESSAGES_PER_PAGE:]
    if request.actor and page and not request.before and not words:
        unread.mark_read_by(request.actor.player_id, conversation, page[-1].id)
    return ChatPage(
        [message.as_seen(muted, conversation.first_epoch) for message in page],
        older=page[0].id if len(latest) > MESSAGES_PER_PAGE else None,
        newer=_newer_page_cursor(found, request.before) if request.before else None,
    )


@handles(ReadRecentChat)
def read_recent_chat(request: ReadRecentChat) -> list[RecentConversation]:
    return [
        RecentConversation(
            key, conversations.scope_of(key), readers, _latest(key, request.without_authors)
        )
        for key, readers in conversations.with_readers(request.code).items()
    ]


def find(conversation: Conversation, message_id: int) -> ChatMessage:
    """Look only within the conversation, so that a guessed id reveals nothing from another."""
    not_removed = conversation.messages().exclude(text="")
    message = not_removed.filter(id=message_id).first()
    if message is None:
        raise Refusal(Reason.NO_SUCH_MESSAGE)
    return message


def _latest(key: str, without_authors: Set[UUID]) -> list[ChatMessageInfo]:
    others, values = (
        (" AND author_id NOT IN %s", [without_authors]) if without_authors else ("", [])
    )
    latest = f"conversation = %s{others} ORDER BY id DESC LIMIT {MAX_UNREAD_COUNT}"
    return _with_quotes(select(MessageRow, ChatMessage, latest, key, *values))


def _with_quotes(rows: list[MessageRow]) -> list[ChatMessageInfo]:
    """Oldest first."""
    quoted_ids = {row.reply_to_id for row in rows if row.reply_to_id}
    quoted = select(MessageRow, ChatMessage, "id IN %s", quoted_ids) if quoted_ids else []
    quotes: dict[int | None, ChatMessageInfo] = {row.id: row.info() for row in quoted}
    return [row.info(quotes.get(row.reply_to_id)) for row in sorted(rows, key=lambda row: row.id)]


def _newer_page_cursor(found: QuerySet[ChatMessage], before: int) -> int:
    later = found.filter(id__gte=before).order_by("id").values_list("id", flat=True)
    return next(iter(later[MESSAGES_PER_PAGE : MESSAGES_PER_PAGE + 1]), 0)
