"""Nights: finding, joining and running them. What a GM does replies with the night."""

from typing import Annotated, Any, Literal
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts.accounts import NameRule
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments import TournamentRequest, nights
from fliperama.contracts.tournaments.nights import MAX_ANNOUNCEMENT_LENGTH, MAX_ITEMS
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.night_schemas import ItemPlan, Night, NightSummary, look_up_night
from fliperama.web.api.schemas import (
    Number,
    Page,
    PageNumber,
    PlayerLookup,
    RequestSchema,
    SingleLine,
    Slug,
    TokenRequest,
)
from fliperama.web.api.tournament_schemas import EventName

router = Router(tags=["Nights"])


class NightDetails(RequestSchema):
    name: EventName
    season_id: Number | None = None


class NewNight(NightDetails):
    items: Annotated[list[ItemPlan], Field(min_length=1, max_length=MAX_ITEMS)]


class NightPhaseChange(RequestSchema):
    phase: Literal["running", "paused", "finished", "cancelled"]


class ItemMove(RequestSchema):
    before_id: Number | None = None
    """The item that it is to come before. Null means the end."""


class Announcement(RequestSchema):
    text: Annotated[SingleLine, Field(max_length=MAX_ANNOUNCEMENT_LENGTH)]
    """An empty one takes the last down."""


class NightControlsChange(RequestSchema):
    """What is left out stays as it is."""

    chat: ChatMode | None = None
    names: NameRule | None = None
    is_locked: bool | None = None
    has_cheers: bool | None = None


@router.get("/nights", response=Page[NightSummary], auth=None)
def list_nights(
    request: WebRequest, phase: TournamentPhase | None = None, page: PageNumber = 1
) -> dict[str, Any]:
    """Newest first."""
    found = bus.ask(nights.ListNights(frozenset([phase] if phase else TournamentPhase), page))
    people = PlayerLookup(night.gm_id for night in found.summaries)
    items = [NightSummary.of(night, gm=people.player(night.gm_id)) for night in found.summaries]
    return {"items": items, "page": found.number, "pages": found.pages}


@router.get("/nights/{code}", response=Night, auth=None)
def get_night(request: WebRequest, code: Slug) -> Night:
    return look_up_night(code)


@router.post("/nights/{code}/join", response={204: None})
def join_night(request: TokenRequest, code: Slug) -> None:
    """At any time before the end. It also ends a rest. The night enters you in its items."""
    bus.ask(nights.JoinNight(request.actor, code))


@router.post("/nights/{code}/withdraw", response={204: None})
def rest_from_night(request: TokenRequest, code: Slug) -> None:
    """Rest until you join again. A match or a bracket that you are in goes on."""
    bus.ask(nights.RestFromNight(request.actor, code))


@router.post("/nights", response={201: Night})
def create_night(request: TokenRequest, body: NewNight) -> Night:
    """Takes the role of GM. The routes below are for the night's GM, and admins."""
    plans = tuple(item.for_service() for item in body.items)
    return look_up_night(
        bus.ask(nights.CreateNight(request.actor, body.name, plans, body.season_id))
    )


@router.put("/nights/{code}", response=Night)
def edit_night(request: TokenRequest, code: Slug, body: NightDetails) -> Night:
    return _ask(nights.EditNight(request.actor, code, body.name, body.season_id))


@router.put("/nights/{code}/phase", response=Night)
def set_night_phase(request: TokenRequest, code: Slug, body: NightPhaseChange) -> Night:
    """Start or resume, pause, or cancel. Finishing ends the current item, and skips the rest."""
    return _ask(nights.SetNightPhase(request.actor, code, TournamentPhase(body.phase)))


@router.post("/nights/{code}/more-time", response=Night)
def give_more_time(request: TokenRequest, code: Slug) -> Night:
    """Five minutes for an arena. One for a break, or for those who have yet to press Ready."""
    return _ask(nights.GiveMoreTime(request.actor, code))


@router.put("/nights/{code}/announcement", response=Night)
def announce(request: TokenRequest, code: Slug, body: Announcement) -> Night:
    return _ask(nights.Announce(request.actor, code, body.text))


@router.patch("/nights/{code}/controls", response=Night)
def change_night_controls(request: TokenRequest, code: Slug, body: NightControlsChange) -> Night:
    return _ask(nights.ChangeNightControls(request.actor, code, **body.model_dump()))


@router.post("/nights/{code}/items", response=Night)
def add_item(request: TokenRequest, code: Slug, body: ItemPlan) -> Night:
    """At the end of the programme. A night that has finished goes on with it."""
    return _ask(nights.AddItem(request.actor, code, body.for_service()))


@router.put("/nights/{code}/items/{item_id}", response=Night)
def edit_item(request: TokenRequest, code: Slug, item_id: Number, body: ItemPlan) -> Night:
    """Like moving and skipping, it is for an item that has not started."""
    return _ask(nights.EditItem(request.actor, code, item_id, body.for_service()))


@router.post("/nights/{code}/items/{item_id}/move", response=Night)
def move_item(request: TokenRequest, code: Slug, item_id: Number, body: ItemMove) -> Night:
    return _ask(nights.MoveItem(request.actor, code, item_id, body.before_id))


@router.put("/nights/{code}/items/{item_id}/skipped", response=Night)
def skip_item(request: TokenRequest, code: Slug, item_id: Number) -> Night:
    return _ask(nights.SkipItem(request.actor, code, item_id))


@router.delete("/nights/{code}/items/{item_id}/skipped", response=Night)
def put_item_back(request: TokenRequest, code: Slug, item_id: Number) -> Night:
    return _ask(nights.SkipItem(request.actor, code, item_id, is_skipped=False))


@router.post("/nights/{code}/items/{item_id}/start", response=Night)
def start_item(request: TokenRequest, code: Slug, item_id: Number) -> Night:
    """Cuts the break short. It does nothing unless the item is the next."""
    return _ask(nights.MoveOn(request.actor, code, item_id, is_current=False))


@router.post("/nights/{code}/items/{item_id}/end", response=Night)
def end_item(request: TokenRequest, code: Slug, item_id: Number) -> Night:
    """Rings an arena's bell, or ends a Swiss after its round. Otherwise it ends the item at once.

    Its results so far count. It does nothing unless the item is the current one.
    """
    return _ask(nights.MoveOn(request.actor, code, item_id))


@router.put("/nights/{code}/removed/{player_id}", response=Night)
def remove_from_night(request: TokenRequest, code: Slug, player_id: UUID) -> Night:
    """Takes them out of the current item and the table, and keeps them from joining again."""
    return _ask(nights.RemoveFromNight(request.actor, code, player_id))


@router.delete("/nights/{code}/removed/{player_id}", response=Night)
def let_back_into_night(request: TokenRequest, code: Slug, player_id: UUID) -> Night:
    return _ask(nights.RemoveFromNight(request.actor, code, player_id, is_removed=False))


def _ask(request: TournamentRequest[None]) -> Night:
    bus.ask(request)
    return look_up_night(request.code)
