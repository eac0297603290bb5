"""The API's base schemas. Schemas are apart from contracts, so that the API stays stable."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from math import ceil
from typing import Annotated, Any, Generic, Literal, Self, TypeVar
from uuid import UUID

from django.http import HttpRequest
from msgspec import Struct, structs
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from fliperama import bus
from fliperama.contracts.accounts import BOT_LABEL, Actor, LookUpNames, LookUpUniqueNames
from fliperama.contracts.matches import Occupant
from fliperama.contracts.messages import Reason, Refusal
from fliperama.web.names import PlayerNames

ITEMS_PER_PAGE = 25
YEARS = range(2000, 2200)

Item = TypeVar("Item")


def _within_range(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise ValueError(f"the year should be from {YEARS[0]} to {YEARS[-1]}")
    return moment.astimezone(UTC)


Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.:-]+$", max_length=100)]
SingleLine = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]*$", max_length=200)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
PageNumber = Annotated[int, Field(ge=1, le=1_000_000)]
Moment = Annotated[AwareDatetime, AfterValidator(_within_range)]
RoleName = Literal["spectator", "player", "gm", "admin"]
Options = Annotated[dict[Slug, Number], Field(max_length=20)]


class TokenRequest(HttpRequest):
    actor: Actor


class RequestSchema(BaseModel):
    """A request's body. A misspelt field is an error, since ignoring it would hide the mistake."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class ReplySchema(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )

    @classmethod
    def of(cls, struct: Struct, **others: Any) -> Self:
        """Copies the struct's fields of the same names, and adds these others."""
        return cls(**structs.asdict(struct) | others)


class Problem(ReplySchema):
    code: str
    """Stays the same from release to release."""
    message: str
    """In the language of Accept-Language."""
    detail: str
    """What is at fault, where the code can say."""
    fields: dict[str, str]
    """For invalid_request: what is wrong with each field."""


class Page(ReplySchema, Generic[Item]):
    items: list[Item]
    page: int
    pages: int

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


def page_of(everything: Sequence[Item], number: int) -> tuple[Sequence[Item], dict[str, int]]:
    """A page's items and its number. As in the services, a page past the end is the last one."""
    pages = max(1, ceil(len(everything) / ITEMS_PER_PAGE))
    end = min(number, pages) * ITEMS_PER_PAGE
    return everything[end - ITEMS_PER_PAGE : end], {"page": min(number, pages), "pages": pages}


class Player(ReplySchema):
    id: UUID
    name: str
    """Unique in the arcade."""
    display_name: str
    """What pages call them. Others may have the same."""
    is_bot: bool
    """Whether it is a bot account. If so, both names end in [BOT]."""


class Seat(ReplySchema):
    """An empty seat has neither a player nor an AI."""

    player: Player | None
    ai_level: str | None


class PlayerLookup(PlayerNames):
    @cached_property
    def _unique_names(self) -> dict[UUID, str]:
        return bus.ask(LookUpUniqueNames(frozenset(self.known), self.rule))

    def player(self, player_id: UUID) -> Player:
        shown = self.of(player_id)
        name = self._unique_names.get(player_id, shown)
        return Player(id=player_id, name=name, display_name=shown, is_bot=name.endswith(BOT_LABEL))

    def players(self, player_ids: Iterable[UUID]) -> list[Player]:
        return [self.player(player_id) for player_id in player_ids]

    def player_if(self, player_id: UUID | None) -> Player | None:
        return self.player(player_id) if player_id else None

    def seat(self, occupant: Occupant | None) -> Seat:
        who = occupant or Occupant()
        return Seat(player=self.player_if(who.player_id), ai_level=who.bot_level)


def require_players(player_ids: Sequence[UUID]) -> tuple[UUID, ...]:
    """Refuses unknown ids. Services trust a player's id, since pages get it from `accounts`."""
    names = bus.ask(LookUpNames(frozenset(player_ids)))
    if unknown := [str(player_id) for player_id in player_ids if player_id not in names]:
        raise Refusal(Reason.NO_SUCH_PLAYER, ", ".join(unknown))
    return tuple(player_ids)
