"""The links by which a big screen watches one event without a login. Only their hashes are kept."""

import secrets
from datetime import timedelta
from uuid import NAMESPACE_URL, uuid5

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.access import (
    ListScreenLinks,
    MakeScreenLink,
    NewScreenLink,
    Screen,
    ScreenLinkInfo,
    WithdrawScreenLink,
)
from fliperama.contracts.accounts import Actor, LoginEnded, Role, login_topic
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH, GetNight
from fliperama.contracts.tournaments.queries import GetTournamentBoard
from fliperama.contracts.tournaments.state import may_manage
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts.hashing import digest_of
from fliperama.services.accounts.models.access import ScreenLink
from fliperama.services.accounts.moderation import log

LIFETIME = timedelta(days=30)
MAX_LINKS_PER_MAKER = 100
ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
"""A link is often typed from a phone, so no two of these look alike. Sixteen hold 79 bits."""


def valid() -> QuerySet[ScreenLink]:
    return ScreenLink.objects.filter(expires_at__gt=timezone.now())


def find(secret: str) -> ScreenLink | None:
    return valid().filter(digest=digest_of(secret.lower())).first()


def cookie_for(secret: str) -> str:
    """The random ending keeps two screens on one link from replacing each other at a match."""
    return f"{secret}.{secrets.token_hex(8)}"


def identify(cookie: str) -> Screen | None:
    link = find(cookie.partition(".")[0]) if cookie else None
    return Screen(link.id, uuid5(NAMESPACE_URL, cookie), link.event, link.page) if link else None


def visible_to(actor: Actor) -> QuerySet[ScreenLink]:
    actor.require(Role.GM)
    links = valid().order_by("-expires_at")
    return links if actor.role is Role.ADMIN else links.filter(maker=actor.player_id)


def title_and_page(actor: Actor, event: str) -> tuple[str, str]:
    """Refuses whoever does not run the event. It asks another service, so use no transaction."""
    if len(event) == NIGHT_CODE_LENGTH:
        night = bus.ask(GetNight(event)).summary
        gm_id, title, page = night.gm_id, night.name, f"/n/{event}/screen/"
    else:
        summary = bus.ask(GetTournamentBoard(event)).info.summary
        gm_id, title, page = summary.gm_id, summary.settings.name, f"/t/{event}/projector/"
    if not may_manage(actor, gm_id):
        raise Refusal(Reason.NOT_GM)
    return title, page


@handles(MakeScreenLink)
def make(request: MakeScreenLink) -> NewScreenLink:
    actor, event = request.actor, request.event.upper()
    actor.require(Role.GM)
    title, page = title_and_page(actor, event)
    secret = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(4))
    with transaction.atomic():
        advisory_lock(f"screen-links:{actor.player_id}")
        if valid().filter(maker=actor.player_id).count() >= MAX_LINKS_PER_MAKER:
            raise Refusal(Reason.TOO_MANY_SCREEN_LINKS)
        link = ScreenLink.objects.create(
            digest=digest_of(secret.lower()),
            event=event,
            title=title,
            page=page,
            maker_id=actor.player_id,
            expires_at=timezone.now() + LIFETIME,
        )
        log.record(ModerationAction.SCREEN_LINK_MADE, actor.player_id, detail=title)
    return NewScreenLink(_info(link), reverse("open_screen_link", args=[secret]))


@handles(ListScreenLinks)
def list_links(request: ListScreenLinks) -> list[ScreenLinkInfo]:
    return [_info(link) for link in visible_to(request.actor)]


@handles(WithdrawScreenLink)
@transaction.atomic
def withdraw(request: WithdrawScreenLink) -> None:
    links = visible_to(request.actor).filter(id=request.link_id)
    if not (link := links.select_for_update().first()):
        raise Refusal(Reason.NO_SUCH_LINK)
    end(links)
    log.record(ModerationAction.SCREEN_LINK_WITHDRAWN, request.actor.player_id, detail=link.title)


@transaction.atomic
def end(links: QuerySet[ScreenLink]) -> None:
    for link_id in links.values_list("id", flat=True):
        bus.push(login_topic(link_id), LoginEnded())
    links.delete()


@every(seconds=600)
def end_expired_links() -> None:
    end(ScreenLink.objects.filter(expires_at__lte=timezone.now()))


def _info(link: ScreenLink) -> ScreenLinkInfo:
    return ScreenLinkInfo(link.id, link.event, link.title, link.maker_id, link.expires_at)
