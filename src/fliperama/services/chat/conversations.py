"""Who is part of which conversation. Every read and write of one begins here."""

from hashlib import sha256
from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import Actor, player_topic
from fliperama.contracts.chat import Channel, ChatChanged, EveryoneChatChanged, Scope
from fliperama.contracts.lobby import GetMembership
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments import CODE_LENGTH, LookUpTournaments
from fliperama.services.chat.models import Message

EVERYONE = Scope.EVERYONE.value


def enter(actor: Actor | None, channel: Channel) -> str:
    """The key that the conversation's messages are stored under. It may ask other services."""
    if channel.scope is Scope.EVERYONE:
        return EVERYONE
    if actor and channel.scope is Scope.PRIVATE and channel.partner_id:
        if channel.partner_id == actor.player_id:
            raise Refusal(Reason.YOURSELF)
        return between(actor.player_id, channel.partner_id)
    if actor and (key := of_place(actor, channel.code).get(channel.scope)):
        return key
    raise Refusal(Reason.NO_SUCH_CONVERSATION)


def of_place(actor: Actor, code: str) -> dict[Scope, str]:
    """A tournament's chat is as open as its page. A room's is only for those who are in it."""
    if not code:
        return {}
    try:
        if len(code) == CODE_LENGTH:
            known = bus.ask(LookUpTournaments(frozenset({code})))
            return {Scope.TOURNAMENT: f"{Scope.TOURNAMENT}:{code}"} if known else {}
        membership = bus.ask(GetMembership(actor, code))
    except Refusal:
        return {}
    keys = {Scope.ROOM: membership.room_key, Scope.TEAM: membership.team_key}
    return {scope: f"{scope}:{key}" for scope, key in keys.items() if key}


def between(one_id: UUID, other_id: UUID) -> str:
    return f"{Scope.PRIVATE}:{min(one_id, other_id)}:{max(one_id, other_id)}"


def scope_of(conversation: str) -> Scope:
    return Scope(conversation.partition(":")[0])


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
