"""Makes, lists and withdraws invitation links. Only their hashes are kept."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.invitation_links import (
    MAX_LINK_HOURS,
    MAX_LINK_USES,
    MAX_LINKS_PER_PLAYER,
    InvitationLinkInfo,
    ListInvitationLinks,
    MakeInvitationLink,
    NewInvitationLink,
    WithdrawInvitationLink,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts.groups import queries
from fliperama.services.accounts.hashing import digest_of
from fliperama.services.accounts.models import InvitationLink
from fliperama.services.accounts.moderation import log


@handles(MakeInvitationLink)
@transaction.atomic
def make(request: MakeInvitationLink) -> NewInvitationLink:
    actor, role, group = request.actor, request.role, None
    actor.require(Role.GM if request.group_id and role is Role.PLAYER else Role.ADMIN)
    if not 1 <= request.hours <= MAX_LINK_HOURS:
        raise Refusal(Reason.BAD_OPTIONS, "hours")
    if request.group_id:
        if not (group := queries.managed_by(actor).filter(id=request.group_id).first()):
            raise Refusal(Reason.NO_SUCH_GROUP)
        if group.archived_at:
            raise Refusal(Reason.GROUP_ARCHIVED)
    if working().filter(made_by=actor.player_id).count() >= MAX_LINKS_PER_PLAYER:
        raise Refusal(Reason.TOO_MANY)
    secret = secrets.token_urlsafe(18)
    link = InvitationLink.objects.create(
        digest=digest_of(secret),
        made_by_id=actor.player_id,
        role=role,
        group=group,
        expires_at=timezone.now() + timedelta(hours=request.hours),
        max_uses=1 if role >= Role.GM else MAX_LINK_USES,
    )
    log.record(ModerationAction.INVITATION_MADE, actor.player_id, detail=_summary(link))
    return NewInvitationLink(_info(link), f"/accounts/invitation/{secret}/")


@handles(ListInvitationLinks)
def list_links(request: ListInvitationLinks) -> list[InvitationLinkInfo]:
    return [_info(link) for link in _managed_by(request.actor).order_by("-created_at")]


@handles(WithdrawInvitationLink)
@transaction.atomic
def withdraw(request: WithdrawInvitationLink) -> None:
    if not (link := _managed_by(request.actor).filter(id=request.link_id).first()):
        raise Refusal(Reason.NO_SUCH_LINK)
    log.record(
        ModerationAction.INVITATION_WITHDRAWN, request.actor.player_id, detail=_summary(link)
    )
    link.delete()


def working() -> QuerySet[InvitationLink]:
    """A link also stops working when its maker could no longer make it."""
    by_admin = Q(made_by__user__role=Role.ADMIN)
    by_its_gm = Q(made_by__user__role=Role.GM, group__gm=F("made_by"), role=Role.PLAYER)
    return InvitationLink.objects.select_related("group").filter(
        by_admin | by_its_gm,
        made_by__user__is_active=True,
        expires_at__gt=timezone.now(),
        uses__lt=F("max_uses"),
        group__archived_at=None,
    )


def find(secret: str) -> InvitationLink:
    if link := working().filter(digest=digest_of(secret)).first():
        return link
    raise Refusal(Reason.NO_SUCH_LINK)


def delete_stopped(links: QuerySet[InvitationLink]) -> None:
    """A stopped link is in no list, so nobody could withdraw it before it began to work again."""
    links.exclude(id__in=working().values("id")).delete()


@every(seconds=3600)
def delete_expired_links() -> None:
    InvitationLink.objects.filter(expires_at__lte=timezone.now()).delete()


def _managed_by(actor: Actor) -> QuerySet[InvitationLink]:
    actor.require(Role.GM)
    return working() if actor.role is Role.ADMIN else working().filter(group__gm=actor.player_id)


def _info(link: InvitationLink) -> InvitationLinkInfo:
    return InvitationLinkInfo(
        link.id,
        Role(link.role),
        link.group_id,
        link.group.name if link.group else "",
        link.made_by_id,
        link.expires_at,
        link.uses,
        link.max_uses,
    )


def _summary(link: InvitationLink) -> str:
    role = Role(link.role).name.lower()
    return f"{role}, {link.group.name}" if link.group else role
