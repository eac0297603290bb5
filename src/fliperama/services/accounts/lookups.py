"""Answers other services' questions about players."""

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
    Role,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import logins, names, queries, tokens
from fliperama.services.accounts.models import Player, User


@handles(LookUpNames)
def look_up_names(request: LookUpNames) -> dict[UUID, str]:
    return {profile.id: profile.name for profile in queries.profiles(request.player_ids)}


@handles(FindPlayer)
def find_player(request: FindPlayer) -> UUID:
    if found := find_players(FindPlayers(frozenset({request.name}))):
        return found[request.name]
    raise Refusal(Reason.NO_SUCH_PLAYER)


@handles(FindPlayers)
def find_players(request: FindPlayers) -> dict[str, UUID]:
    keys = {name: names.name_key(name) for name in request.names}
    guests = Player.objects.filter(user=None).annotate(key=Lower("guest_name"))
    label = BOT_LABEL.casefold()
    bare_keys = {key.removesuffix(label) for key in keys.values()}
    members = Player.objects.filter(user__name_key__in=bare_keys)
    named = guests.filter(key__in=keys.values()).values_list("key", "id", "merged_into")
    ids = {key: account_id or guest_id for key, guest_id, account_id in named}
    for key, is_bot, player_id in members.values_list("user__name_key", "user__is_bot", "id"):
        ids |= dict.fromkeys((key, key + label) if is_bot else (key,), player_id)
    return {name: ids[key] for name, key in keys.items() if key in ids}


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
    return tokens.valid().filter(id=request.login_id).exists()


@handles(LookUpRoles)
def look_up_roles(request: LookUpRoles) -> dict[str, Role]:
    found = logins.active().filter(id__in=request.login_ids)
    members = found.filter(player__user__is_active=True).values_list("id", "player__user__role")
    roles = {login_id: Role(role) for login_id, role in members}
    if queries.admits_guests():
        guests = found.filter(player__user=None, player__is_banned_guest=False)
        roles |= dict.fromkeys(guests.values_list("id", flat=True), Role.PLAYER)
    return roles
