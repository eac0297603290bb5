"""Tells registered players from guests, for a service that cannot see an actor."""

from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.accounts import WhoIsRegistered
from fliperama.services.accounts.models import Player


@handles(WhoIsRegistered)
def who_is_registered(request: WhoIsRegistered) -> frozenset[UUID]:
    members = Player.objects.filter(id__in=request.player_ids).exclude(user=None)
    return frozenset(members.values_list("id", flat=True))
