"""Finding the players whom a GM's list names. `accounts` answers."""

from uuid import UUID

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import IdempotentRequest


class MatchNames(IdempotentRequest[dict[str, list[UUID]]], frozen=True):
    """Everyone whom each name may mean, leaving out the banned.

    Members of the actor's own unarchived groups come before anyone else of that name.
    """

    actor: Actor
    names: frozenset[str]
