"""Makes, renames, archives and erases groups."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.groups import (
    MAX_GROUP_NAME_LENGTH,
    MAX_GROUPS_PER_GM,
    EraseGroup,
    MakeGroup,
    RenameGroup,
    SetGroupArchived,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.text import tidy_name
from fliperama.runtime.locks import advisory_lock
from fliperama.services.accounts import players
from fliperama.services.accounts.groups import queries
from fliperama.services.accounts.invitations import links
from fliperama.services.accounts.models import Group, InvitationLink
from fliperama.services.accounts.moderation import log


def locked(actor: Actor, group_id: UUID) -> Group:
    """A group that the actor manages. Every change to it or to its members takes this lock."""
    if group := queries.managed_by(actor).select_for_update().filter(id=group_id).first():
        return group
    raise Refusal(Reason.NO_SUCH_GROUP)


def locked_in_use(actor: Actor, group_id: UUID) -> Group:
    group = locked(actor, group_id)
    if group.archived_at:
        raise Refusal(Reason.GROUP_ARCHIVED)
    return group


@handles(MakeGroup)
@transaction.atomic
def make_group(request: MakeGroup) -> UUID:
    request.actor.require(Role.GM)
    gm_id, name = request.actor.player_id, _clean_name(request.name)
    advisory_lock(f"groups:{gm_id}")
    kept = Group.objects.filter(gm=gm_id)
    if same := kept.filter(name=name, archived_at=None).first():
        return same.id
    if kept.count() >= MAX_GROUPS_PER_GM:
        raise Refusal(Reason.TOO_MANY_GROUPS)
    log.record(ModerationAction.GROUP_MADE, gm_id, detail=name)
    return Group.objects.create(name=name, gm_id=gm_id).id


@handles(RenameGroup)
@transaction.atomic
def rename_group(request: RenameGroup) -> None:
    group, name = locked(request.actor, request.group_id), _clean_name(request.name)
    if name != group.name:
        group.name = name
        group.save(update_fields=["name"])
        log.record(ModerationAction.GROUP_RENAMED, request.actor.player_id, detail=name)


@handles(SetGroupArchived)
@transaction.atomic
def set_group_archived(request: SetGroupArchived) -> None:
    group, is_archived = locked(request.actor, request.group_id), request.is_archived
    if is_archived != bool(group.archived_at):
        group.archived_at = timezone.now() if is_archived else None
        group.save(update_fields=["archived_at"])
        links.delete_stopped(InvitationLink.objects.filter(group=group))
        action = ModerationAction.GROUP_ARCHIVED if is_archived else ModerationAction.GROUP_RESTORED
        log.record(action, request.actor.player_id, detail=group.name)


@handles(EraseGroup)
@transaction.atomic
def erase_group(request: EraseGroup) -> None:
    group = locked(request.actor, request.group_id)
    to_delete = list(queries.existing_only_for(group).select_related("user"))
    if len(to_delete) != request.accounts_to_delete:
        raise Refusal(Reason.BAD_OPTIONS, "accounts_to_delete")
    players.delete(*to_delete)
    log.record(ModerationAction.GROUP_ERASED, request.actor.player_id, detail=group.name)
    group.delete()


def _clean_name(typed: str) -> str:
    if name := tidy_name(typed, MAX_GROUP_NAME_LENGTH):
        return name
    raise Refusal(Reason.BAD_GROUP_NAME)
