"""Friends, and requests to become one."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.chat import GetBlocks
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import (
    Befriend,
    FriendList,
    FriendListChanged,
    FriendshipAsked,
    GetFriendList,
    Unfriend,
)
from fliperama.runtime.locks import advisory_lock
from fliperama.services.lobby import blocks
from fliperama.services.lobby.models import Friendship, MergedGuest

MAX_FRIENDS = 500
NOTIFY_AGAIN_AFTER = timedelta(hours=1)
"""Asking the same player again within this time sends them no new notification."""


@handles(GetFriendList)
def get_friend_list(request: GetFriendList) -> FriendList:
    """A block hides the two players from each other for as long as it lasts."""
    me, requests = request.actor.player_id, Friendship.objects.filter(is_withdrawn=False)
    hidden = bus.ask(GetBlocks(me)).either_way
    mine = set(requests.filter(player_id=me).values_list("other_id", flat=True)) - hidden
    theirs = set(requests.filter(other_id=me).values_list("player_id", flat=True)) - hidden
    return FriendList(list(mine & theirs), list(theirs - mine), list(mine - theirs), hidden)


@handles(Befriend)
def befriend(request: Befriend) -> None:
    me, other = request.actor.player_id, MergedGuest.current_id(request.player_id)
    blocks.require_not_blocked(request.actor, other)
    with transaction.atomic():
        for player_id in sorted((me, other)):
            advisory_lock(f"friends:{player_id}")
        requests = Friendship.objects.filter(is_withdrawn=False)
        if requests.filter(player_id=me).count() >= MAX_FRIENDS:
            raise Refusal(Reason.TOO_MANY)
        friendship, is_new = Friendship.objects.get_or_create(player_id=me, other_id=other)
        should_notify = is_new or (
            friendship.is_withdrawn and friendship.asked_at < timezone.now() - NOTIFY_AGAIN_AFTER
        )
        if should_notify and not requests.filter(player_id=other, other_id=me).exists():
            friendship.asked_at = timezone.now()
            bus.publish(FriendshipAsked(me, other))
        friendship.is_withdrawn = False
        friendship.save()
        _announce(me, other)


@handles(Unfriend)
@transaction.atomic
def unfriend(request: Unfriend) -> None:
    me, other = request.actor.player_id, request.player_id
    between = Q(player_id=me, other_id=other) | Q(player_id=other, other_id=me)
    if Friendship.objects.filter(between, is_withdrawn=False).update(is_withdrawn=True):
        _announce(me, other)


def _announce(*player_ids: UUID) -> None:
    for player_id in player_ids:
        bus.push(player_topic(player_id), FriendListChanged())
