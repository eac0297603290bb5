"""Whom a GM may moderate: their groups' members, and the people in their events and rooms."""

from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.chat import ReadRecentChat
from fliperama.contracts.lobby import ListMyRooms
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.tournaments.controls import ListCurrentEvents
from fliperama.services.accounts.models import Membership, ModerationEntry
from fliperama.services.accounts.models.players import BANNED, Player


def people_of(actor: Actor) -> QuerySet[Player]:
    """It asks other services, so call it outside a transaction."""
    actor.require(Role.GM)
    players = Player.objects.select_related("user").filter(merged_into=None)
    if actor.role is Role.ADMIN:
        return players
    members = Membership.objects.filter(group__gm=actor.player_id).values("player")
    present, banned = set(_present_with(actor)), banned_by(actor)
    own = players.filter(Q(id__in=members) | Q(id__in=present) | Q(id__in=banned))
    return own.exclude(user__role__gte=Role.GM)


def find(actor: Actor, player_id: UUID) -> Player:
    if player := people_of(actor).filter(id=player_id).first():
        return player
    raise Refusal(Reason.NO_SUCH_PLAYER if actor.role is Role.ADMIN else Reason.NOT_YOUR_PLAYER)


def banned_by(actor: Actor) -> QuerySet[Player]:
    """Those whose present ban is the actor's. They stay the GM's, though they left every event."""
    bans = ModerationEntry.objects.filter(action=ModerationAction.BANNED)
    latest = bans.filter(player=OuterRef("id")).order_by("-id").values("actor")[:1]
    banned = Player.objects.filter(BANNED).alias(banner=Subquery(latest))
    return banned.filter(banner=actor.player_id)


def _present_with(actor: Actor) -> Iterator[UUID]:
    """A service that is down only leaves its people out."""
    with suppress(Refusal):
        for room in bus.ask(ListMyRooms(actor)):
            yield from room.members if room.host_id == actor.player_id else ()
    with suppress(Refusal):
        events = bus.ask(ListCurrentEvents(actor.player_id))
        yield from events.player_ids
        for code in events.codes:
            for conversation in bus.ask(ReadRecentChat(code)):
                yield from (message.author_id for message in conversation.messages)
