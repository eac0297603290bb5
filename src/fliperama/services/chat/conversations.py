"""Decides who may use which conversation."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import EDITS_TOPIC, ChatChanged, ChatChannel, ChatScope, chat_topic
from fliperama.contracts.lobby import GetMembership, ListMemberships, Membership
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import is_event_code
from fliperama.contracts.tournaments.queries import LookUpTournaments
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
    with suppress(Refusal):
        if actor and (found := _of_room_or_tournament(actor, channel.code).get(channel.scope)):
            return found
    raise Refusal(Reason.NO_SUCH_CONVERSATION)


def with_readers(code: str) -> dict[str, dict[UUID, int] | None]:
    """The keys of the conversations of a code, with `RecentConversation.readers` for each."""
    if not code:
        return {EVERYONE: None}
    if is_event_code(code):
        return {conversation.key: None for conversation in _of_tournament(code).values()}
    try:
        memberships = bus.ask(ListMemberships(code))
    except Refusal as refusal:
        if refusal.reason is Reason.NO_SUCH_ROOM:
            return {}
        raise
    readers: defaultdict[str, dict[UUID, int]] = defaultdict(dict)
    for player_id, membership in memberships.items():
        for conversation in _of_member(membership).values():
            readers[conversation.key][player_id] = conversation.first_epoch
    return dict(readers)


def _of_room_or_tournament(actor: Actor, code: str) -> dict[ChatScope, Conversation]:
    """Anyone who has an event's code may use its chat. A room's is only for its members."""
    if is_event_code(code):
        return _of_tournament(code)
    return _of_member(bus.ask(GetMembership(actor, code)))


def _of_tournament(code: str) -> dict[ChatScope, Conversation]:
    known = bus.ask(LookUpTournaments(frozenset({code})))
    return {ChatScope.TOURNAMENT: Conversation(f"{ChatScope.TOURNAMENT}:{code}")} if known else {}


def _of_member(membership: Membership) -> dict[ChatScope, Conversation]:
    room_key = f"{ChatScope.ROOM}:{membership.room_key}"
    found = {ChatScope.ROOM: Conversation(room_key, membership.epoch, membership.first_epoch)}
    if membership.team_key:
        found[ChatScope.TEAM] = Conversation(f"{ChatScope.TEAM}:{membership.team_key}")
    return found


def private_conversation_key(one_id: UUID, other_id: UUID) -> str:
    return f"{ChatScope.PRIVATE}:{min(one_id, other_id)}:{max(one_id, other_id)}"


def scope_of(conversation: str) -> ChatScope:
    return ChatScope(conversation.partition(":")[0])


def push_change(message: ChatMessage, code: str | None = None) -> None:
    """Tell open pages. `code` is that of a new message's channel, and None for an edit."""
    if message.recipient_id:
        for player_id in (message.author_id, message.recipient_id):
            bus.push(player_topic(player_id), ChatChanged())
    else:
        bus.push(EDITS_TOPIC if code is None else chat_topic(code), ChatChanged())
