"""Decides who may use which conversation. Every read and write goes through `resolve`."""

from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import ChatChanged, ChatChannel, ChatScope, EveryoneChatChanged
from fliperama.contracts.lobby import GetMembership
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.queries import LookUpTournaments
from fliperama.contracts.tournaments.state import CODE_LENGTH
from fliperama.services.chat.models import ChatMessage, MergedGuest

EVERYONE = ChatScope.EVERYONE.value


@dataclass(frozen=True)
class Conversation:
    """The part of a conversation that one player may read.

    Only a room's conversation has epochs. A new one starts each time the room turns public, so that
    newcomers cannot read what was said in private.
    """

    key: str
    """The value of `ChatMessage.conversation` in its messages."""
    epoch: int = 0
    first_epoch: int = 0
    partner_id: UUID | None = None

    def messages(self) -> QuerySet[ChatMessage]:
        return ChatMessage.objects.filter(conversation=self.key, epoch__gte=self.first_epoch)


def resolve(actor: Actor | None, channel: ChatChannel) -> Conversation:
    """Raises if the actor may not use the channel. It may call `ask`, so not in a transaction."""
    if channel.scope is ChatScope.EVERYONE:
        return Conversation(EVERYONE)
    if actor and channel.scope is ChatScope.PRIVATE and channel.partner_id:
        partner_id = MergedGuest.current_id(channel.partner_id)
        if partner_id == actor.player_id:
            raise Refusal(Reason.YOURSELF)
        return Conversation(
            private_conversation_key(actor.player_id, partner_id), partner_id=partner_id
        )
    if actor and (found := of_room_or_tournament(actor, channel.code).get(channel.scope)):
        return found
    raise Refusal(Reason.NO_SUCH_CONVERSATION)


def of_room_or_tournament(actor: Actor, code: str) -> dict[ChatScope, Conversation]:
    """Anyone who has a tournament's code may use its chat. A room's is only for its members."""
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


def private_conversation_key(one_id: UUID, other_id: UUID) -> str:
    return f"{ChatScope.PRIVATE}:{min(one_id, other_id)}:{max(one_id, other_id)}"


def scope_of(conversation: str) -> ChatScope:
    return ChatScope(conversation.partition(":")[0])


def topic_of(conversation: str) -> str:
    """The key is hashed, because pages can read topic names and a key may hold any character."""
    return f"chat.{sha256(conversation.encode()).hexdigest()[:32]}"


def push_change(message: ChatMessage) -> None:
    if message.recipient_id:
        for player_id in (message.author_id, message.recipient_id):
            bus.push(player_topic(player_id), ChatChanged())
    elif message.conversation == EVERYONE:
        bus.push(topic_of(EVERYONE), EveryoneChatChanged())
    else:
        bus.push(topic_of(message.conversation), ChatChanged())
