"""The signed tickets with which a page follows topics on the live socket."""

from uuid import UUID

import msgspec
from django.core import signing
from msgspec import Struct

from fliperama.contracts.accounts import Actor

SALT = "fliperama.frontend.topics"


class TopicTicket(Struct, frozen=True, array_like=True):
    topic: str
    player_id: UUID | None = None
    login_id: str | None = None


def ticket_for(topic: str, actor: Actor | None = None) -> str:
    """Sign a ticket for a topic.

    An update says only that something has changed. Fetching the change checks the permission.

    With an actor, the socket also shows them as online, and closes when their login ends.
    """
    named = TopicTicket(topic, actor.player_id, actor.login_id) if actor else TopicTicket(topic)
    return signing.Signer(salt=SALT).sign_object(msgspec.to_builtins(named))


def read(ticket: str) -> TopicTicket | None:
    try:
        return msgspec.convert(signing.Signer(salt=SALT).unsign_object(ticket), TopicTicket)
    except signing.BadSignature:
        return None
