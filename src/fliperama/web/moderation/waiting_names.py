"""The names that wait for approval, in a tournament, a night or the whole arcade."""

from typing import Any
from uuid import UUID

import msgspec
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from fliperama import bus
from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import (
    ApproveNames,
    GetArcadeRules,
    ListOwnPeople,
    PlayerStatus,
)
from fliperama.contracts.tournaments.nights import (
    NIGHT_CODE_LENGTH,
    GetNight,
    NightChanged,
    night_topic,
)
from fliperama.contracts.tournaments.notifications import TournamentChanged, tournament_topic
from fliperama.contracts.tournaments.queries import GetTournamentBoard
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.live.parts import OptionalCode, Part, Snapshot, Source, Watch
from fliperama.web.names import NAME_CHANGES


class UnapprovedNames(Source[list[PlayerStatus]], frozen=True):
    """Empty unless names need approval there."""

    actor: Actor
    code: str

    def watches(self) -> list[Watch]:
        entries: list[Watch] = [(tournament_topic(self.code), TournamentChanged)]
        entries.append((night_topic(self.code), NightChanged))
        return [NAME_CHANGES, *entries] if self.code else [NAME_CHANGES]

    def load(self) -> Snapshot[list[PlayerStatus]]:
        rules, among = {bus.ask(GetArcadeRules(self.actor)).names}, None
        if len(self.code) == NIGHT_CODE_LENGTH:
            night = bus.ask(GetNight(self.code))
            rules.add(night.controls.names)
            among = frozenset(who.player_id for who in night.people)
        elif self.code:
            info = bus.ask(GetTournamentBoard(self.code)).info
            rules.add(info.controls.names)
            among = frozenset(filter(None, (entrant.player_id for entrant in info.entrants)))
        if NameRule.APPROVED not in rules or NameRule.MADE_UP in rules:
            return Snapshot([])
        return Snapshot(bus.ask(ListOwnPeople(self.actor, player_ids=among)))


class WaitingNames(Part, frozen=True):
    code: OptionalCode = ""
    template = "moderation/_waiting_names.html"
    gather_s = 0.4

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        if viewer is None or viewer.role < Role.GM:
            raise Refusal(Reason.NOT_ALLOWED)
        return [UnapprovedNames(viewer, self.code)]


@require_POST
def approve(request: WebRequest) -> HttpResponse:
    """Each field is a player's id, with the name that the GM was shown."""
    actor = staff_of(request)
    try:
        names = msgspec.convert(request.POST.dict(), dict[UUID, str])
    except msgspec.ValidationError:
        raise BadRequest from None
    bus.ask(ApproveNames(actor, names))
    return HttpResponse(status=204)
