"""What a GM or an admin can do to one player: rename, approve a name, silence and ban."""

from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import FindPlayers, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import (
    MAX_SILENCE_MINUTES,
    ApproveNames,
    FindBannedPlayers,
    GetPlayerStatus,
    ListOwnPeople,
    ModerationAction,
    PlayerStatus,
    ReleaseName,
    RenamePlayer,
    SetBan,
    SilencePlayer,
)
from fliperama.services.accounts import display_names, lookups, roles
from fliperama.services.accounts.models.players import BANNED, Player
from fliperama.services.accounts.moderation import log, reach

MAX_LISTED = 256


@handles(GetPlayerStatus)
def get_status(request: GetPlayerStatus) -> PlayerStatus:
    return _status(reach.find(request.actor, request.player_id))


@handles(ListOwnPeople)
def list_own_people(request: ListOwnPeople) -> list[PlayerStatus]:
    people = reach.people_of(request.actor)
    if request.player_ids is not None:
        people = people.filter(id__in=request.player_ids)
    if (name := request.name) is None:
        waiting = people.filter(is_name_approved=False).exclude(user=None, display_name="")
        people = waiting.exclude(BANNED | Q(user__role__gte=Role.GM))
    else:
        unique = lookups.find_players(FindPlayers(frozenset({name}))).values()
        people = people.filter(id__in=[*unique, *lookups.with_display_names([name])[name]])
    return [_status(player) for player in people.order_by("-created_at")[:MAX_LISTED]]


@handles(RenamePlayer)
def rename(request: RenamePlayer) -> None:
    found = reach.find(request.actor, request.player_id)
    is_blank = not request.name.strip()
    name = found.guest_name if is_blank else display_names.clean(request.name, by_staff=True)
    with transaction.atomic():
        Player.objects.filter(id=found.id).update(is_name_held=True)
        # Read again under the update's lock, since the player may just have changed their name.
        for player in Player.objects.filter(id=found.id):
            change = f"{player.name} → {name}"
            display_names.assign(player, name, is_approved=True)
            log.record(ModerationAction.RENAMED, request.actor.player_id, player.id, change)


@handles(ReleaseName)
def release_name(request: ReleaseName) -> None:
    player = reach.find(request.actor, request.player_id)
    with transaction.atomic():
        if Player.objects.filter(id=player.id, is_name_held=True).update(is_name_held=False):
            log.record(ModerationAction.NAME_RELEASED, request.actor.player_id, player.id)


@handles(ApproveNames)
def approve_names(request: ApproveNames) -> None:
    waiting = reach.people_of(request.actor).filter(id__in=request.names, is_name_approved=False)
    with transaction.atomic():
        for player in waiting.select_for_update(of=["self"]).order_by("id"):
            if player.name == request.names[player.id]:
                Player.objects.filter(id=player.id).update(is_name_approved=True)
                log.record(ModerationAction.NAME_APPROVED, request.actor.player_id, player.id)
        display_names.push_change()


@handles(SilencePlayer)
def silence(request: SilencePlayer) -> None:
    player, minutes = reach.find(request.actor, request.player_id), request.minutes
    if not 0 <= minutes <= MAX_SILENCE_MINUTES:
        raise Refusal(Reason.BAD_OPTIONS, "minutes")
    until = timezone.now() + timedelta(minutes=minutes) if minutes else None
    action = ModerationAction.SILENCED if minutes else ModerationAction.UNSILENCED
    with transaction.atomic():
        Player.objects.filter(id=player.id).update(silenced_until=until)
        log.record(action, request.actor.player_id, player.id, str(minutes or ""))


@handles(SetBan)
def set_ban(request: SetBan) -> None:
    """A ban is from the whole arcade, so a GM may ban only guests and members whom they made.

    They may lift only their own bans.
    """
    actor, player = request.actor, reach.find(request.actor, request.player_id)
    if player.id == actor.player_id:
        raise Refusal(Reason.YOURSELF)
    is_others_ban = player.is_banned and not reach.banned_by(actor).contains(player)
    if is_others_ban or (player.user and player.made_by_id != actor.player_id):
        actor.require(Role.ADMIN)
    try:
        roles.set_ban(player, request.is_banned, actor.player_id)
    except ValidationError:
        raise Refusal(Reason.ONLY_ADMIN) from None


@handles(FindBannedPlayers)
def find_banned_players(request: FindBannedPlayers) -> frozenset[UUID]:
    return frozenset(Player.objects.filter(BANNED).values_list("id", flat=True))


def _status(player: Player) -> PlayerStatus:
    until = player.silenced_until
    return PlayerStatus(
        id=player.id,
        name=player.name,
        unique_name=player.unique_name,
        made_up_name=player.guest_name,
        is_name_held=player.is_name_held,
        is_name_approved=player.is_name_approved,
        silenced_until=until if until and until > timezone.now() else None,
        is_banned=player.is_banned,
    )
