"""A season adds up a group's nights, counting each person's best few."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor, NameRule
from fliperama.contracts.messages import IdempotentRequest, Request
from fliperama.contracts.tournaments.nights import NightSummary
from fliperama.contracts.tournaments.state import may_manage

MAX_NIGHTS = 100
MAX_SEASONS_PER_GM = 200


class SeasonSummary(Struct, frozen=True):
    id: int
    name: str
    gm_id: UUID
    group_id: UUID | None
    """With a group, only its members, those who played, the GM and admins may see the season."""
    counted_nights: int
    """How many of each person's best nights count."""
    created_at: datetime
    ended_at: datetime | None

    def is_managed_by(self, actor: Actor | None) -> bool:
        return may_manage(actor, self.gm_id)


class SeasonScore(Struct, frozen=True):
    place: int
    points: int
    is_counted: bool


class SeasonStanding(Struct, frozen=True):
    """Places go by points, and then by attendance."""

    player_id: UUID
    place: int
    points: int
    attended: int
    scores: tuple[SeasonScore | None, ...]
    """One for each of the season's finished nights. None for a night in which they did not play."""


class SeasonNight(Struct, frozen=True):
    summary: NightSummary
    champion_ids: tuple[UUID, ...]


class PastSeason(Struct, frozen=True):
    summary: SeasonSummary
    champion_ids: tuple[UUID, ...]


class SeasonBoard(Struct, frozen=True):
    summary: SeasonSummary
    nights: tuple[SeasonNight, ...]
    """Those that have finished, oldest first."""
    upcoming: tuple[NightSummary, ...]
    table: tuple[SeasonStanding, ...]
    past: tuple[PastSeason, ...]
    """The group's other seasons that have ended, newest first. With no group, the GM's."""
    names: NameRule
    """The strictest rule for names that one of those seasons' nights has."""

    @property
    def player_ids(self) -> list[UUID]:
        """Everyone whom it names."""
        champions = (who for past in self.past for who in past.champion_ids)
        return [self.summary.gm_id, *(standing.player_id for standing in self.table), *champions]


class CreateSeason(Request[int], frozen=True):
    """Replies with the id."""

    actor: Actor
    name: str
    counted_nights: int
    group_id: UUID | None = None


class EditSeason(Request[None], frozen=True):
    """A season that has ended takes no more nights, and its leader is its champion."""

    actor: Actor
    season_id: int
    name: str
    counted_nights: int
    has_ended: bool


class GetSeason(IdempotentRequest[SeasonBoard], frozen=True):
    actor: Actor | None
    season_id: int


class ListSeasons(IdempotentRequest[list[SeasonSummary]], frozen=True):
    """Those that the actor runs, has played in, or belongs to the group of. Newest first."""

    actor: Actor
