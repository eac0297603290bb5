"""Who is part of which conversation. Every read and write of one begins here."""

from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import ChatChanged, ChatChannel, ChatScope, EveryoneChatChanged
from fliperama.contracts.lobby import GetMembership
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import CODE_LENGTH, LookUpTournaments
from fliperama.services.chat.models import MergedGuest, Message

EVERYONE = ChatScope.EVERYONE.value


@dataclass(frozen=True)
class Conversation:
    """A conversation as far as one player may read it. Only a room's has epochs."""

    key: str
    """What its messages are stored under."""
    epoch: int = 0
    first_epoch: int = 0
    partner_id: UUID | None = None

    def messages(self) -> QuerySet[Message]:
        return Message.objects.filter(conversation=self.key, epoch__gte=self.first_epoch)


def enter(actor: Actor | None, channel: ChatChannel) -> Conversation:
    """It may ask other services."""
    if channel.scope is ChatScope.EVERYONE:
        return Conversation(EVERYONE)
    if actor and channel.scope is ChatScope.PRIVATE and channel.partner_id:
        partner_id = MergedGuest.current_id(channel.partner_id)
        if partner_id == actor.player_id:
            raise Refusal(RefusalReason.YOURSELF)
        return Conversation(between(actor.player_id, partner_id), partner_id=partner_id)
    if actor and (found := of_place(actor, channel.code).get(channel.scope)):
        return found
    raise Refusal(RefusalReason.NO_SUCH_CONVERSATION)


def of_place(actor: Actor, code: str) -> dict[ChatScope, Conversation]:
    """A tournament's chat is as open as its page. A room's is only for those who are in it."""
    if not code:
        return {}
    try:
        if len(code) == CODE_LENGTH:
            known = bus.ask(LookUpTournaments(frozenset({code})))
            return (
                {ChatScope.TOURNAMENT: Conversation(f"{ChatScope.TOURNAMENT}:{code}")}
                if known
                else {}
            )
        membership = bus.ask(GetMembership(actor, code))
    except Refusal:
        return {}
    room_key = f"{ChatScope.ROOM}:{membership.room_key}"
    found = {ChatScope.ROOM: Conversation(room_key, membership.epoch, membership.first_epoch)}
    if membership.team_key:
        found[ChatScope.TEAM] = Conversation(f"{ChatScope.TEAM}:{membership.team_key}")
    return found


def between(one_id: UUID, other_id: UUID) -> str:
    return f"{ChatScope.PRIVATE}:{min(one_id, other_id)}:{max(one_id, other_id)}"


def scope_of(conversation: str) -> ChatScope:
    return ChatScope(conversation.partition(":")[0])


def topic_of(conversation: str) -> str:
    """A digest, because a page can read its tickets, and a key may hold any character."""
    return f"chat.{sha256(conversation.encode()).hexdigest()[:32]}"


def announce(message: Message) -> None:
    if message.recipient_id:
        for player_id in (message.author_id, message.recipient_id):
            bus.push(player_topic(player_id), ChatChanged())
    elif message.conversation == EVERYONE:
        bus.push(topic_of(EVERYONE), EveryoneChatChanged())
    else:
        bus.push(topic_of(message.conversation), ChatChanged())
