"""Sends messages, and reads them back by the page."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from fliperama.bus import handles
from fliperama.contracts.chat import (
    ChatMessageInfo,
    ChatPage,
    NotificationKind,
    ReadChat,
    SendMessage,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import folded
from fliperama.services.chat import blocks, conversations, inbox, limits, text, unread
from fliperama.services.chat.conversations import Conversation
from fliperama.services.chat.models import ChatMessage

MESSAGES_PER_PAGE = 30


@handles(SendMessage)
def send_message(request: SendMessage) -> int:
    author_id, channel = request.actor.player_id, request.channel
    conversation = conversations.resolve(request.actor, channel)
    cleaned = text.clean_message(request.text)
    recipient_id = conversation.partner_id
    if recipient_id:
        blocks.require_player_exists(recipient_id)
    with transaction.atomic():
        if recipient_id:
            blocks.blocks_of(author_id).require_none_with(recipient_id)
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
        conversations.push_change(message)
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
    latest = list(earlier.select_related("reply_to").order_by("-id")[: MESSAGES_PER_PAGE + 1])
    page = latest[:MESSAGES_PER_PAGE][::-1]
    if request.actor and page and not request.before and not words:
        unread.mark_read(request.actor.player_id, conversation.partner_id, page[-1])
    return ChatPage(
        [_info_with_quote(message, muted, conversation.first_epoch) for message in page],
        older=page[0].id if len(latest) > MESSAGES_PER_PAGE else None,
        newer=_newer_page_cursor(found, request.before) if request.before else None,
    )


def find(conversation: Conversation, message_id: int) -> ChatMessage:
    """Look only within the conversation, so that a guessed id reveals nothing from another."""
    not_removed = conversation.messages().exclude(text="")
    message = not_removed.filter(id=message_id).first()
    if message is None:
        raise Refusal(Reason.NO_SUCH_MESSAGE)
    return message


def _info_with_quote(message: ChatMessage, muted: set[UUID], first_epoch: int) -> ChatMessageInfo:
    quoted = message.reply_to
    if quoted is None or quoted.author_id in muted or quoted.epoch < first_epoch:
        return message.info()
    return message.info(quoted.info())


def _newer_page_cursor(found: QuerySet[ChatMessage], before: int) -> int:
    later = found.filter(id__gte=before).order_by("id").values_list("id", flat=True)
    return next(iter(later[MESSAGES_PER_PAGE : MESSAGES_PER_PAGE + 1]), 0)
