"""Finds the players whom a GM's list names."""

from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.accounts import FindPlayers, Role
from fliperama.contracts.moderation import FindBannedPlayers
from fliperama.contracts.name_matching import MatchNames
from fliperama.services.accounts import lookups
from fliperama.services.accounts.models import Membership
from fliperama.services.accounts.moderation.players import find_banned_players


@handles(MatchNames)
def match_names(request: MatchNames) -> dict[str, list[UUID]]:
    request.actor.require(Role.GM)
    kept = Membership.objects.filter(group__gm=request.actor.player_id, group__archived_at=None)
    own = set(kept.values_list("player", flat=True))
    banned = find_banned_players(FindBannedPlayers())
    single = lookups.find_players(FindPlayers(request.names))
    matches = {}
    for name, namesakes in lookups.with_display_names(request.names).items():
        # The unique name "Ana" went to the arcade's first Ana, who may be in another class.
        members = [who for who in namesakes if who in own]
        found = members or ([single[name]] if name in single else namesakes)
        matches[name] = [who for who in found if who not in banned]
    return matches
