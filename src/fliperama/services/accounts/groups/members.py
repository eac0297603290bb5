"""Adds people to a group, and removes them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from fliperama.bus import handles
from fliperama.contracts.groups import (
    MAX_MEMBERS,
    AddedMembers,
    AddKnownMembers,
    AddMembers,
    NewCard,
    RemoveMember,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.text import folded
from fliperama.runtime.locks import advisory_lock
from fliperama.services.accounts import display_names, players
from fliperama.services.accounts.groups import accounts, cards, editing, limits, queries
from fliperama.services.accounts.models import Group, Membership, Player
from fliperama.services.accounts.moderation import log


@handles(AddMembers)
@transaction.atomic
def add_members(request: AddMembers) -> AddedMembers:
    actor_id = request.actor.player_id
    group = editing.locked_in_use(request.actor, request.group_id)
    names, count = _clean(request.names), group.memberships.count()
    new, skipped = (names, []) if request.known_member_count == count else _sort_out(names, group)
    if count + len(new) > MAX_MEMBERS:
        raise Refusal(Reason.GROUP_FULL)
    limits.LISTS_PER_GM.spend(actor_id)
    # Each name takes a lock too. Two lists that took those first could deadlock.
    advisory_lock("accounts.unique-names")
    # An admin makes members on behalf of the group's GM, who must be able to replace their cards.
    made = {_make_player(name, group.gm_id or actor_id).id: name for name in new}
    Membership.objects.bulk_create(
        Membership(group=group, player_id=who, listed_name=name) for who, name in made.items()
    )
    if made:
        log.record(ModerationAction.MEMBERS_ADDED, actor_id, detail=group.name)
    shown = queries.names_in(group)
    new_cards = [NewCard(who, shown[who], code) for who, code in cards.issue_all(made).items()]
    return AddedMembers(new_cards, skipped, count + len(made))


@handles(AddKnownMembers)
@transaction.atomic
def add_known_members(request: AddKnownMembers) -> None:
    group = editing.locked_in_use(request.actor, request.group_id)
    if len(request.player_ids) > MAX_MEMBERS:
        raise Refusal(Reason.GROUP_FULL)
    known = Membership.objects.filter(
        group__in=queries.managed_by(request.actor), player__in=request.player_ids
    )
    listed = dict(known.order_by("listed_name").values_list("player", "listed_name"))
    if listed.keys() != request.player_ids:
        raise Refusal(Reason.NOT_YOUR_PLAYER)
    present = set(group.memberships.values_list("player", flat=True))
    if len(present | request.player_ids) > MAX_MEMBERS:
        raise Refusal(Reason.GROUP_FULL)
    if new := [who for who in listed if who not in present]:
        Membership.objects.bulk_create(
            Membership(group=group, player_id=who, listed_name=listed[who]) for who in new
        )
        log.record(ModerationAction.MEMBERS_ADDED, request.actor.player_id, detail=group.name)


@handles(RemoveMember)
@transaction.atomic
def remove_member(request: RemoveMember) -> None:
    actor_id, group = request.actor.player_id, editing.locked(request.actor, request.group_id)
    player = queries.members_of(group).filter(id=request.player_id).first()
    if player is None:
        raise Refusal(Reason.NO_SUCH_PLAYER)
    if request.deletes_account and not queries.existing_only_for(group).contains(player):
        raise Refusal(Reason.NOT_ALLOWED)
    group.memberships.filter(player=player).delete()
    log.record(ModerationAction.MEMBER_REMOVED, actor_id, player.id, group.name)
    if request.deletes_account:
        players.delete(player)
        log.record(ModerationAction.ACCOUNT_DELETED, actor_id)


def _clean(typed_names: Sequence[str]) -> list[str]:
    """A refusal lists every name that has the first fault, so that all can be mended at once."""
    if len(typed_names) > MAX_MEMBERS:
        raise Refusal(Reason.GROUP_FULL)
    names: list[str] = []
    faults: defaultdict[Reason, list[str]] = defaultdict(list)
    for typed in typed_names:
        try:
            names.append(display_names.clean(typed, by_staff=True))
        except Refusal as refusal:
            faults[refusal.reason].append(typed)
    for reason, faulty in faults.items():
        raise Refusal(reason, "\n".join(faulty))
    return names


def _sort_out(names: list[str], group: Group) -> tuple[list[str], list[str]]:
    """The names that are new, and those that are not. A member accounts for one name at most."""
    wanted, present = Counter(map(folded, names)), Counter[str]()
    for membership in group.memberships.select_related("player__user"):
        keys = map(folded, (membership.listed_name, membership.player.name))
        if key := next((key for key in keys if present[key] < wanted[key]), None):
            present[key] += 1
    new: list[str] = []
    skipped: list[str] = []
    for name in names:
        (skipped if present[folded(name)] > 0 else new).append(name)
        present[folded(name)] -= 1
    return new, skipped


def _make_player(name: str, made_by: UUID) -> Player:
    player = players.create()
    display_names.assign(player, name, is_approved=True, is_new=True)
    accounts.give_account(player, made_by)
    return player
