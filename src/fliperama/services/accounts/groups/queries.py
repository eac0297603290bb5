"""Answers the read-only requests about groups."""

from collections import Counter
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.groups import (
    GetGroup,
    GroupDetails,
    GroupSummary,
    ListGroups,
    ListMemberIds,
    Member,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import folded
from fliperama.services.accounts.groups import cards
from fliperama.services.accounts.models import Group, Membership, Player


def managed_by(actor: Actor) -> QuerySet[Group]:
    if actor.role is Role.ADMIN:
        return Group.objects.all()
    own = Group.objects.filter(gm=actor.player_id)
    return own if actor.role is Role.GM else own.none()


def visible_to(actor: Actor) -> QuerySet[Group]:
    joined = Membership.objects.filter(player=actor.player_id).values("group")
    return Group.objects.filter(Q(id__in=managed_by(actor)) | Q(id__in=joined))


def members_of(group: Group) -> QuerySet[Player]:
    return Player.objects.filter(id__in=group.memberships.values("player"))


def given_logins_by(actor: Actor, group: Group) -> QuerySet[Player]:
    """Whoever gives out a login could use it, so it must open nothing that is not theirs."""
    members = cards.eligible(members_of(group))
    return members if actor.role is Role.ADMIN else members.filter(made_by=actor.player_id)


def existing_only_for(group: Group) -> QuerySet[Player]:
    """The accounts that erasing the group deletes.

    Deleting a GM's account clears `made_by`. Members who came from a list then count as theirs.
    """
    listed = group.memberships.exclude(listed_name="").values("player")
    made = Q(made_by=group.gm_id) if group.gm_id else Q(id__in=listed)
    elsewhere = Membership.objects.exclude(group=group).values("player")
    return cards.passwordless(members_of(group)).filter(made).exclude(id__in=elsewhere)


def names_in(group: Group) -> dict[UUID, str]:
    """The members' own names, in alphabetical order. Namesakes get their numbers."""
    members = members_of(group).select_related("user")
    counts = Counter(member.display_key for member in members if member.display_name)
    return {
        who.id: f"{who.name} [{who.display_number}]" if counts[who.display_key] > 1 else who.name
        for who in sorted(members, key=lambda who: (folded(who.name), who.display_number))
    }


def export(player: Player) -> list[dict[str, object]]:
    """For the player's download of their data."""
    memberships = player.memberships.select_related("group").order_by("id")
    joined: list[dict[str, object]] = [
        {"name": each.group.name, "listed_name": each.listed_name or None} for each in memberships
    ]
    kept = player.groups_kept.order_by("name")
    return joined + [{"name": group.name, "is_gm": True} for group in kept]


@handles(GetGroup)
def get_group(request: GetGroup) -> GroupDetails:
    group = managed_by(request.actor).filter(id=request.group_id).first()
    if group is None:
        raise Refusal(Reason.NO_SUCH_GROUP)
    listed = dict(group.memberships.values_list("player", "listed_name"))
    banned = _ids(members_of(group).filter(user__is_active=False))
    given = set() if group.archived_at else _ids(given_logins_by(request.actor, group))
    only_here = _ids(existing_only_for(group))
    members = [
        Member(who, name, listed.get(who, ""), who in banned, who in given, who in only_here)
        for who, name in names_in(group).items()
    ]
    return GroupDetails(_summary(group, len(members), may_manage=True), members)


@handles(ListGroups)
def list_groups(request: ListGroups) -> list[GroupSummary]:
    managed = set(managed_by(request.actor).values_list("id", flat=True))
    found = visible_to(request.actor).annotate(size=Count("memberships"))
    return [
        _summary(group, group.size, group.id in managed)
        for group in sorted(found, key=lambda group: folded(group.name))
    ]


@handles(ListMemberIds)
def list_member_ids(request: ListMemberIds) -> list[UUID]:
    if not (request.actor and visible_to(request.actor).filter(id=request.group_id).exists()):
        raise Refusal(Reason.NO_SUCH_GROUP)
    members = Membership.objects.filter(group=request.group_id, player__user__is_active=True)
    return list(members.order_by("id").values_list("player", flat=True))


def _summary(group: Group, size: int, may_manage: bool) -> GroupSummary:
    is_archived = bool(group.archived_at)
    return GroupSummary(group.id, group.name, size, is_archived, may_manage, group.gm_id)


def _ids(players: QuerySet[Player]) -> set[UUID]:
    return set(players.values_list("id", flat=True))
