"""Muting and blocking other players."""

from collections import defaultdict
from collections.abc import Set
from uuid import UUID

from django.db import transaction

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import LookUpNames, player_topic
from fliperama.contracts.chat import (
    Blocks,
    ChatChanged,
    GetBlocks,
    InboxChanged,
    ListMuted,
    MuteState,
    SetMuteState,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import FriendListChanged
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.plain_sql import select
from fliperama.services.chat.models import MergedGuest, Mute
from fliperama.services.chat.rows import MuteRow

MAX_MUTED = 500


class MuteTable:
    """The mutes and blocks that concern some players, from one query. Each dict is by player."""

    def __init__(self, player_ids: Set[UUID]) -> None:
        self.muted: defaultdict[UUID, set[UUID]] = defaultdict(set)
        """It includes the blocked."""
        self.blocked: defaultdict[UUID, set[UUID]] = defaultdict(set)
        concerned = "player_id IN %s OR (other_id IN %s AND blocks)"
        for mute in select(MuteRow, Mute, concerned, player_ids, player_ids):
            self.muted[mute.player_id].add(mute.other_id)
            if mute.blocks:
                self.blocked[mute.player_id].add(mute.other_id)


@handles(SetMuteState)
def set_mute_state(request: SetMuteState) -> MuteState:
    player_id, state = request.actor.player_id, request.state
    other_id = MergedGuest.current_id(request.other_id)
    if other_id == player_id:
        raise Refusal(Reason.YOURSELF)
    if state is not MuteState.NONE:
        require_player_exists(other_id)
    with transaction.atomic():
        advisory_lock(f"mutes:{player_id}")
        mine = Mute.objects.filter(player_id=player_id)
        was_blocked = mine.filter(other_id=other_id, blocks=True).exists()
        if was_blocked and (state is MuteState.MUTED or request.keeps_block):
            return MuteState.BLOCKED
        if state is MuteState.NONE:
            mine.filter(other_id=other_id).delete()
        elif mine.exclude(other_id=other_id).count() >= MAX_MUTED:
            raise Refusal(Reason.TOO_MANY)
        else:
            blocks = {"blocks": state is MuteState.BLOCKED}
            Mute.objects.update_or_create(blocks, player_id=player_id, other_id=other_id)
        bus.push(player_topic(player_id), ChatChanged())
        if was_blocked or state is MuteState.BLOCKED:
            for topic in (player_topic(player_id), player_topic(other_id)):
                bus.push(topic, FriendListChanged())
                bus.push(topic, InboxChanged())
    return state


@handles(ListMuted)
def list_muted(request: ListMuted) -> dict[UUID, MuteState]:
    mine = Mute.objects.filter(player_id=request.actor.player_id).order_by("-id")
    return {mute.other_id: MuteState.BLOCKED if mute.blocks else MuteState.MUTED for mute in mine}


@handles(GetBlocks)
def get_blocks(request: GetBlocks) -> Blocks:
    return blocks_of(request.player_id)


def blocks_of(player_id: UUID) -> Blocks:
    blocks = Mute.objects.filter(blocks=True)
    return Blocks(
        frozenset(blocks.filter(player_id=player_id).values_list("other_id", flat=True)),
        frozenset(blocks.filter(other_id=player_id).values_list("player_id", flat=True)),
    )


def muted_by(player_id: UUID) -> set[UUID]:
    return set(Mute.objects.filter(player_id=player_id).values_list("other_id", flat=True))


def require_player_exists(player_id: UUID) -> None:
    if not bus.ask(LookUpNames(frozenset({player_id}))):
        raise Refusal(Reason.NO_SUCH_PLAYER)
