"""The logins that a GM gives out: new cards, and devices that show a code."""

from uuid import UUID

from django.db import transaction

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.groups import LetDeviceIn, NewCard, ReplaceCards
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.services.accounts.groups import cards, devices, editing, limits, queries
from fliperama.services.accounts.models import Group, Player
from fliperama.services.accounts.moderation import log


@handles(ReplaceCards)
@transaction.atomic
def replace_cards(request: ReplaceCards) -> list[NewCard]:
    actor, group = request.actor, editing.locked_in_use(request.actor, request.group_id)
    if request.player_id:
        members = [_member(actor, group, request.player_id)]
        log.record(ModerationAction.CARD_REPLACED, actor.player_id, request.player_id, group.name)
    elif members := list(queries.given_logins_by(actor, group).order_by("id")):
        log.record(ModerationAction.CARDS_REPLACED, actor.player_id, detail=group.name)
    codes = cards.replace([member.id for member in members])
    names = queries.names_in(group)
    return [NewCard(who, name, codes[who]) for who, name in names.items() if who in codes]


@handles(LetDeviceIn)
def let_device_in(request: LetDeviceIn) -> None:
    actor = request.actor
    with limits.guessing((limits.DEVICE_GUESSES_PER_PLAYER, actor.player_id)), transaction.atomic():
        group = editing.locked_in_use(actor, request.group_id)
        devices.match(request.code, _member(actor, group, request.player_id).id)
        log.record(ModerationAction.DEVICE_LET_IN, actor.player_id, request.player_id, group.name)


def _member(actor: Actor, group: Group, player_id: UUID) -> Player:
    if player := queries.given_logins_by(actor, group).filter(id=player_id).first():
        return player
    raise Refusal(Reason.NOT_YOUR_LOGIN)
