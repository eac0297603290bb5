"""Raids: opening one, finding it by its code, and what its pages need. A raid is a match."""

from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.game import Setup
from fliperama.contracts.matches import Fixture
from fliperama.contracts.messages import IdempotentRequest, Request, Update

RAID_CODE_LENGTH = 7
"""No room, night or tournament has a code of this length."""


class OpenRaid(Request[Fixture], frozen=True):
    """With a code, it is the next round of the actor's own raid, and everyone is led into it."""

    actor: Actor
    game: str
    options: dict[str, int]
    code: str = ""


class FindRaid(IdempotentRequest[Fixture], frozen=True):
    """The latest round of the raid with this code."""

    code: str


class RaidSetup(Struct, frozen=True):
    setup: Setup
    seed: int


class GetRaidSetup(IdempotentRequest[RaidSetup], frozen=True):
    """For anyone who has the match's id, until it is over. It can be long, so no socket has it."""

    match_id: UUID


class RaidChanged(Update, frozen=True):
    """The raid has a new round."""


class RemovedFromRaid(Update, frozen=True):
    """Tells a raid's host that the GM of its night has removed someone."""

    player_id: UUID


def removals_topic(match_id: UUID) -> str:
    return f"raid-removals.{match_id}"


def raid_topic(code: str) -> str:
    return f"raid.{code}"
