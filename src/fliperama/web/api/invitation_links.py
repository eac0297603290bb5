"""Links that let people into the arcade, with a role or into a group."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts import invitation_links as contract
from fliperama.contracts.accounts import Role
from fliperama.frontend.origins import shared_origin
from fliperama.web.api.schemas import ReplySchema, RequestSchema, RoleName, TokenRequest

router = Router(tags=["Invitation links"])


class InvitationTerms(RequestSchema):
    hours: Annotated[int, Field(ge=1, le=contract.MAX_LINK_HOURS)]
    role: RoleName = "player"
    """A link that makes a GM or an admin works only once."""
    group_id: UUID | None = None


class InvitationLink(ReplySchema):
    id: UUID
    role: RoleName
    group_id: UUID | None
    made_by: UUID
    expires_at: datetime
    uses: int
    max_uses: int


class NewInvitationLink(InvitationLink):
    url: str
    """It cannot be shown again."""


@router.post("/invitation-links", response=NewInvitationLink)
def make_invitation_link(request: TokenRequest, body: InvitationTerms) -> NewInvitationLink:
    """A GM may invite players to a group of theirs. An admin may give any role."""
    role = Role[body.role.upper()]
    made = bus.ask(contract.MakeInvitationLink(request.actor, body.hours, role, body.group_id))
    url = shared_origin(request) + made.path
    return NewInvitationLink.of(made.link, role=body.role, url=url)


@router.get("/invitation-links", response=list[InvitationLink])
def list_invitation_links(request: TokenRequest) -> list[InvitationLink]:
    """Those that still work, newest first."""
    links = bus.ask(contract.ListInvitationLinks(request.actor))
    return [InvitationLink.of(link, role=link.role.name.lower()) for link in links]


@router.delete("/invitation-links/{link_id}", response=list[InvitationLink])
def withdraw_invitation_link(request: TokenRequest, link_id: UUID) -> list[InvitationLink]:
    """Replies with those that remain."""
    bus.ask(contract.WithdrawInvitationLink(request.actor, link_id))
    return list_invitation_links(request)
