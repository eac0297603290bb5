"""Keeps apart two players of whom one has blocked the other. `chat` stores the blocks."""

from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.chat import Blocks, GetBlocks
from fliperama.contracts.messages import Reason, Refusal


def require_not_blocked(actor: Actor, player_id: UUID) -> None:
    if player_id == actor.player_id:
        raise Refusal(Reason.YOURSELF)
    bus.ask(GetBlocks(actor.player_id)).require_none_with(player_id)


def if_available(actor: Actor) -> Blocks:
    """The actor's blocks, or none during an outage of `chat`, which must not stop games."""
    try:
        return bus.ask(GetBlocks(actor.player_id))
    except Refusal:
        return Blocks()
