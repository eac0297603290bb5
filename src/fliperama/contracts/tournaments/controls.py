"""How a GM keeps order in a tournament. Unlike its settings, these can change at any time."""

from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import NameRule
from fliperama.contracts.messages import LeafRequest
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments import TournamentRequest


class EventControls(Struct, frozen=True):
    chat: ChatMode = ChatMode.ON
    """It holds for the tournament's chat and, until the end, for all that its entrants write."""
    names: NameRule = NameRule.ANY
    is_locked: bool = False
    """If true, only those who are in may join, follow or write in its chat."""
    has_cheers: bool = True


class ChangeControls(TournamentRequest[None], frozen=True):
    """None leaves one as it is."""

    chat: ChatMode | None = None
    names: NameRule | None = None
    is_locked: bool | None = None
    has_cheers: bool | None = None


class RemovePlayer(TournamentRequest[None], frozen=True):
    """Takes away their place, if they have one, and keeps them out of the tournament's chat."""

    player_id: UUID


class GetNameRule(LeafRequest[NameRule], frozen=True):
    """An unknown code has `NameRule.ANY`."""

    code: str


class AllowsCheers(LeafRequest[bool], frozen=True):
    code: str


class GetChatMode(LeafRequest[ChatMode], frozen=True):
    """What events allow this player. Refuses one who may not write in the chat of `code`."""

    player_id: UUID
    code: str = ""


class CurrentEvents(Struct, frozen=True):
    codes: list[str]
    player_ids: frozenset[UUID]
    """Their followers and entrants, even removed ones, but not those who are only invited."""


class ListCurrentEvents(LeafRequest[CurrentEvents], frozen=True):
    """A GM's tournaments and nights that are not over, or have been for less than a day."""

    gm_id: UUID
