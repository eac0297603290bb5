"""Answers other services' questions about players."""

import re
from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models.functions import Lower

from fliperama.bus import handles
from fliperama.contracts.accounts import (
    BOT_LABEL,
    AreGuestsAdmitted,
    FindPlayer,
    FindPlayers,
    FindRegisteredPlayers,
    IsLoggedIn,
    ListAdmins,
    LookUpNames,
    LookUpRoles,
    LookUpUniqueNames,
    Role,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import skeleton
from fliperama.services.accounts import display_names, logins, names, queries, tokens
from fliperama.services.accounts.access import screens
from fliperama.services.accounts.models import Player, User

NUMBERED = re.compile(r"(.*) \[([0-9]+)\]")


@handles(LookUpNames)
def look_up_names(request: LookUpNames) -> dict[UUID, str]:
    return display_names.shown_together(request.player_ids, request.rule)


@handles(LookUpUniqueNames)
def look_up_unique_names(request: LookUpUniqueNames) -> dict[UUID, str]:
    return display_names.unique_names(request.player_ids, request.rule)


@handles(FindPlayer)
def find_player(request: FindPlayer) -> UUID:
    if found := find_players(FindPlayers(frozenset({request.name}))):
        return found[request.name]
    raise Refusal(Reason.NO_SUCH_PLAYER)


@handles(FindPlayers)
def find_players(request: FindPlayers) -> dict[str, UUID]:
    keys = {name: names.name_key(name) for name in request.names}
    everyone = Player.objects.annotate(key=Lower("guest_name"))
    label = BOT_LABEL.casefold()
    bare_keys = {key.removesuffix(label) for key in keys.values()}
    members = Player.objects.filter(user__name_key__in=bare_keys)
    named = everyone.filter(key__in=bare_keys).values_list("key", "id", "merged_into")
    ids = {key + end: account or own for key, own, account in named for end in ("", label)}
    for key, is_bot, player_id in members.values_list("user__name_key", "user__is_bot", "id"):
        ids |= dict.fromkeys((key, key + label) if is_bot else (key,), player_id)
    found = {name: ids[key] for name, key in keys.items() if key in ids}
    called = with_display_names(request.names - found.keys())
    return found | {name: ids[0] for name, ids in called.items() if len(ids) == 1}


def with_display_names(shown: Collection[str]) -> dict[str, list[UUID]]:
    """Everyone who goes by each name. One that ends in its number means a single player."""
    parts = {name: NUMBERED.fullmatch(name.strip()) for name in shown}
    keys = {name: skeleton(part[1] if part else name) for name, part in parts.items()}
    sharing: defaultdict[str, dict[int, UUID]] = defaultdict(dict)
    players = Player.objects.filter(display_key__in=set(keys.values()) - {""}, merged_into=None)
    for key, number, player_id in players.values_list("display_key", "display_number", "id"):
        sharing[key][number] = player_id
    return {
        name: [who for n, who in sharing[keys[name]].items() if not part or str(n) == part[2]]
        for name, part in parts.items()
    }


@handles(FindRegisteredPlayers)
def find_registered_players(request: FindRegisteredPlayers) -> frozenset[UUID]:
    members = Player.objects.filter(id__in=request.player_ids).exclude(user=None)
    return frozenset(members.values_list("id", flat=True))


@handles(AreGuestsAdmitted)
def are_guests_admitted(request: AreGuestsAdmitted) -> bool:
    return queries.admits_guests()


@handles(ListAdmins)
def list_admins(request: ListAdmins) -> list[UUID]:
    return list(Player.objects.filter(user__in=User.objects.admins()).values_list("id", flat=True))


@handles(IsLoggedIn)
def is_logged_in(request: IsLoggedIn) -> bool:
    if player := logins.player_of(request.login_id):
        return player.is_admitted
    return any(
        rows.filter(id=request.login_id).exists() for rows in (tokens.valid(), screens.valid())
    )


@handles(LookUpRoles)
def look_up_roles(request: LookUpRoles) -> dict[str, Role]:
    found = logins.active().filter(id__in=request.login_ids)
    members = found.filter(player__user__is_active=True).values_list("id", "player__user__role")
    roles = {login_id: Role(role) for login_id, role in members}
    if queries.admits_guests():
        guests = found.filter(player__user=None, player__is_banned_guest=False)
        roles |= dict.fromkeys(guests.values_list("id", flat=True), Role.PLAYER)
    links = screens.valid().filter(id__in=request.login_ids - roles.keys())
    return roles | dict.fromkeys(links.values_list("id", flat=True), Role.SPECTATOR)
