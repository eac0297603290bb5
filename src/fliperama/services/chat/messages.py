"""Sends messages, and reads them back by the page."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from fliperama.bus import handles
from fliperama.contracts.chat import ChatMessage, ChatPage, NotificationKind, ReadChat, SendMessage
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.text import folded
from fliperama.services.chat import blocks, conversations, inbox, limits, text, unread
from fliperama.services.chat.conversations import Conversation
from fliperama.services.chat.models import Message

LINES_PER_PAGE = 30


@handles(SendMessage)
def send_message(request: SendMessage) -> int:
    author_id, channel = request.actor.player_id, request.channel
    conversation = conversations.enter(request.actor, channel)
    line = text.checked(request.text)
    recipient_id = conversation.partner_id
    if recipient_id:
        blocks.require_player(recipient_id)
    with transaction.atomic():
        if recipient_id:
            blocks.blocks_of(author_id).require_none_with(recipient_id)
        limits.WRITES_PER_PLAYER.spend(author_id)
        message = Message.objects.create(
            conversation=conversation.key,
            epoch=conversation.epoch,
            author_id=author_id,
            recipient_id=recipient_id,
            text=line,
            folded=folded(line),
            reply_to=find(conversation, request.reply_to) if request.reply_to else None,
        )
        if recipient_id and author_id not in blocks.hidden_from(recipient_id):
            inbox.notify(recipient_id, NotificationKind.MESSAGE, author_id, sender_id=author_id)
        conversations.announce(message)
    return message.id


@handles(ReadChat)
def read_chat(request: ReadChat) -> ChatPage:
    conversation = conversations.enter(request.actor, request.channel)
    hidden = blocks.hidden_from(request.actor.player_id) if request.actor else set()
    found = conversation.messages().exclude(author_id__in=hidden)
    words = text.search_words(request.search)
    for word in words:
        found = found.filter(folded__contains=word)
    earlier = found.filter(id__lt=request.before) if request.before else found
    latest = list(earlier.select_related("reply_to").order_by("-id")[: LINES_PER_PAGE + 1])
    page = latest[:LINES_PER_PAGE][::-1]
    if request.actor and page and not request.before and not words:
        unread.mark_read(request.actor.player_id, conversation.partner_id, page[-1])
    return ChatPage(
        [_line(message, hidden, conversation.first_epoch) for message in page],
        older=page[0].id if len(latest) > LINES_PER_PAGE else None,
        newer=_newer(found, request.before) if request.before else None,
    )


def find(conversation: Conversation, message_id: int) -> Message:
    """Only within the conversation, so that an id is no way to see into another."""
    standing = conversation.messages().exclude(text="")
    message = standing.filter(id=message_id).first()
    if message is None:
        raise Refusal(RefusalReason.NO_SUCH_MESSAGE)
    return message


def _line(message: Message, hidden: set[UUID], first_epoch: int) -> ChatMessage:
    quoted = message.reply_to
    if quoted is None or quoted.author_id in hidden or quoted.epoch < first_epoch:
        return message.line()
    return message.line(quoted.line())


def _newer(found: QuerySet[Message], before: int) -> int:
    later = found.filter(id__gte=before).order_by("id").values_list("id", flat=True)
    return next(iter(later[LINES_PER_PAGE : LINES_PER_PAGE + 1]), 0)
