"""Finds the players whom a GM's list names."""

from collections import defaultdict
from itertools import chain
from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.accounts import FindPlayers, Role
from fliperama.contracts.moderation import FindBannedPlayers
from fliperama.contracts.name_matching import MatchNames
from fliperama.contracts.text import folded
from fliperama.services.accounts import lookups
from fliperama.services.accounts.models import Membership
from fliperama.services.accounts.moderation.players import find_banned_players


@handles(MatchNames)
def match_names(request: MatchNames) -> dict[str, list[UUID]]:
    request.actor.require(Role.GM)
    kept = Membership.objects.filter(group__gm=request.actor.player_id, group__archived_at=None)
    listed: defaultdict[str, list[UUID]] = defaultdict(list)
    for who, listed_name in kept.order_by("id").values_list("player", "listed_name"):
        listed[folded(listed_name)].append(who)
    own = set(chain.from_iterable(listed.values()))
    banned = find_banned_players(FindBannedPlayers())
    single = lookups.find_players(FindPlayers(request.names))
    matches = {}
    for name, namesakes in lookups.with_display_names(request.names).items():
        # The unique name "Ana" went to the arcade's first Ana, who may be in another class.
        # A member who has changed their name is still known by the one on the GM's list.
        members = [who for who in namesakes if who in own]
        members = list(dict.fromkeys([*listed.get(folded(name), ()), *members]))
        found = members or ([single[name]] if name in single else namesakes)
        matches[name] = [who for who in found if who not in banned]
    return matches
