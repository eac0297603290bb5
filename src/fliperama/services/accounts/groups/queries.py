"""Answers the read-only requests about groups."""

from uuid import UUID

from django.db.models import Count, Q, QuerySet

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.groups import GroupSummary, ListGroups, ListMemberIds
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import folded
from fliperama.services.accounts.models import Group, Membership


def managed_by(actor: Actor) -> QuerySet[Group]:
    if actor.role is Role.ADMIN:
        return Group.objects.all()
    own = Group.objects.filter(gm=actor.player_id)
    return own if actor.role is Role.GM else own.none()


def visible_to(actor: Actor) -> QuerySet[Group]:
    joined = Membership.objects.filter(player=actor.player_id).values("group")
    return Group.objects.filter(Q(id__in=managed_by(actor)) | Q(id__in=joined))


@handles(ListGroups)
def list_groups(request: ListGroups) -> list[GroupSummary]:
    managed = set(managed_by(request.actor).values_list("id", flat=True))
    found = visible_to(request.actor).annotate(size=Count("memberships"))
    return [
        GroupSummary(group.id, group.name, group.size, bool(group.archived_at), group.id in managed)
        for group in sorted(found, key=lambda group: folded(group.name))
    ]


@handles(ListMemberIds)
def list_member_ids(request: ListMemberIds) -> list[UUID]:
    if not (request.actor and visible_to(request.actor).filter(id=request.group_id).exists()):
        raise Refusal(Reason.NO_SUCH_GROUP)
    members = Membership.objects.filter(group=request.group_id, player__user__is_active=True)
    return list(members.order_by("id").values_list("player", flat=True))
