"""What GMs and admins do to keep order. A GM may act on the people in their groups and events."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts import moderation
from fliperama.contracts.accounts import MAX_NAME_LENGTH, NameRule
from fliperama.contracts.messages import Request
from fliperama.contracts.moderation import ChatMode, ModerationAction
from fliperama.contracts.tournaments.controls import ChangeControls, RemovePlayer
from fliperama.web.api.schemas import (
    Page,
    PageNumber,
    Player,
    PlayerLookup,
    ReplySchema,
    RequestSchema,
    SingleLine,
    Slug,
    TokenRequest,
    require_players,
)
from fliperama.web.api.tournament_schemas import Tournament, look_up_after_change

router = Router(tags=["Moderation"])

Name = Annotated[SingleLine, Field(max_length=MAX_NAME_LENGTH)]


class PlayerStatus(ReplySchema):
    id: UUID
    name: str
    """What they are called, even while others see made_up_name instead."""
    unique_name: str
    made_up_name: str
    is_name_held: bool
    is_name_approved: bool
    silenced_until: datetime | None
    is_banned: bool


class HeldName(RequestSchema):
    name: Name
    """An empty one means their made-up name."""


class SeenName(RequestSchema):
    name: SingleLine
    """It is approved only if they still have this one."""


class Silence(RequestSchema):
    minutes: Annotated[int, Field(ge=0, le=moderation.MAX_SILENCE_MINUTES)]
    """0 lets them write again."""


class Ban(RequestSchema):
    is_banned: bool


class RuleChanges(RequestSchema):
    """Those left out stay as they are."""

    chat: ChatMode | None = None
    names: NameRule | None = None


class ControlChanges(RuleChanges):
    is_locked: bool | None = None
    has_cheers: bool | None = None


class ArcadeRuleChanges(RuleChanges):
    filtered_words: Annotated[str, Field(max_length=moderation.MAX_WORD_LIST_LENGTH)] | None = None


class ArcadeRules(ReplySchema):
    chat: ChatMode
    names: NameRule
    filtered_words: str
    """One to a line."""


class ModerationEntry(ReplySchema):
    action: ModerationAction
    at: datetime
    by: Player | None
    player: Player | None
    event: str
    """A tournament's code, or empty."""
    detail: str


@router.get("/moderation/players", response=list[PlayerStatus])
def list_own_people(request: TokenRequest, name: SingleLine | None = None) -> list[PlayerStatus]:
    """Those who go by this name or, with none, the newest 256 whose names are not approved."""
    return [PlayerStatus.of(who) for who in bus.ask(moderation.ListOwnPeople(request.actor, name))]


@router.get("/moderation/players/{player_id}", response=PlayerStatus)
def get_player_status(request: TokenRequest, player_id: UUID) -> PlayerStatus:
    return PlayerStatus.of(bus.ask(moderation.GetPlayerStatus(request.actor, player_id)))


@router.put("/moderation/players/{player_id}/held-name", response=PlayerStatus)
def rename_player(request: TokenRequest, player_id: UUID, body: HeldName) -> PlayerStatus:
    """Gives them a name that they cannot change."""
    return _ask(request, player_id, moderation.RenamePlayer(request.actor, player_id, body.name))


@router.delete("/moderation/players/{player_id}/held-name", response=PlayerStatus)
def release_name(request: TokenRequest, player_id: UUID) -> PlayerStatus:
    """They keep the name, and may change it."""
    return _ask(request, player_id, moderation.ReleaseName(request.actor, player_id))


@router.put("/moderation/players/{player_id}/approved-name", response=PlayerStatus)
def approve_name(request: TokenRequest, player_id: UUID, body: SeenName) -> PlayerStatus:
    return _ask(request, player_id, moderation.ApproveNames(request.actor, {player_id: body.name}))


@router.put("/moderation/players/{player_id}/silence", response=PlayerStatus)
def silence_player(request: TokenRequest, player_id: UUID, body: Silence) -> PlayerStatus:
    silence = moderation.SilencePlayer(request.actor, player_id, body.minutes)
    return _ask(request, player_id, silence)


@router.put("/moderation/players/{player_id}/ban", response=PlayerStatus)
def set_ban(request: TokenRequest, player_id: UUID, body: Ban) -> PlayerStatus:
    """A GM may ban guests, and members whom they made."""
    return _ask(request, player_id, moderation.SetBan(request.actor, player_id, body.is_banned))


@router.get("/moderation/rules", response=ArcadeRules)
def get_arcade_rules(request: TokenRequest) -> ArcadeRules:
    return ArcadeRules.of(bus.ask(moderation.GetArcadeRules(request.actor)))


@router.patch("/moderation/rules", response=ArcadeRules)
def change_arcade_rules(request: TokenRequest, body: ArcadeRuleChanges) -> ArcadeRules:
    """For admins."""
    bus.ask(moderation.ChangeArcadeRules(request.actor, **body.model_dump()))
    return get_arcade_rules(request)


@router.get("/moderation/log", response=Page[ModerationEntry])
def read_moderation_log(request: TokenRequest, page: PageNumber = 1) -> Page[ModerationEntry]:
    """Newest first, 50 to a page."""
    found = bus.ask(moderation.ReadModerationLog(request.actor, page))
    people = PlayerLookup(who for e in found.entries for who in (e.actor_id, e.player_id))
    items = [
        ModerationEntry.of(e, by=people.player_if(e.actor_id), player=people.player_if(e.player_id))
        for e in found.entries
    ]
    return Page[ModerationEntry](items=items, page=found.number, pages=found.pages)


@router.patch("/tournaments/{code}/controls", response=Tournament)
def change_controls(request: TokenRequest, code: Slug, body: ControlChanges) -> Tournament:
    bus.ask(ChangeControls(request.actor, code, **body.model_dump()))
    return look_up_after_change(request.actor, code)


@router.delete("/tournaments/{code}/players/{player_id}", response=Tournament)
def remove_from_event(request: TokenRequest, code: Slug, player_id: UUID) -> Tournament:
    """Also keeps them out of its chat. After the start, an entrant is disqualified."""
    bus.ask(RemovePlayer(request.actor, code, *require_players([player_id])))
    return look_up_after_change(request.actor, code)


def _ask(request: TokenRequest, player_id: UUID, change: Request[None]) -> PlayerStatus:
    bus.ask(change)
    return get_player_status(request, player_id)
