"""Which node owns which match. One lease covers all of a node's, on the database's clock."""

import random
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Now

from fliperama.bus import every, handles
from fliperama.contracts.matches import LocateMatch
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.services.matches.models import Lease, Match

LASTS = timedelta(seconds=3)


class Superseded(Exception):
    """The match is not this host's to write: it is over, or another has taken it."""


def own_address() -> str:
    """A node that restarts has the same one, and need not wait for its old lease to run out."""
    return str(settings.CONFIG.node_address)


def extend(places: int) -> bool:
    """The cheap way to renew. False if the lease has run out, and matches may have been taken."""
    return bool(_live().filter(address=own_address()).update(until=Now() + LASTS, places=places))


def renew(is_leaving: bool) -> dict[UUID, int]:
    """Returns the fence of each match that is still this node's."""
    terms = {"until": Now() + LASTS, "is_leaving": is_leaving}
    if not Lease.objects.filter(address=own_address()).update(**terms):
        Lease.objects.create(address=own_address(), places=settings.MAX_MATCHES, **terms)
    return dict(Match.objects.filter(node=own_address()).values_list("id", "fence"))


def give_up() -> None:
    Lease.objects.filter(address=own_address()).delete()


def is_anothers(match: Match) -> bool:
    return match.node not in ("", own_address()) and _live().filter(address=match.node).exists()


def take(match: Match) -> None:
    """For a locked match. Raising its fence shuts out whoever had it before."""
    if is_anothers(match):
        raise Superseded
    match.node, match.fence = own_address(), match.fence + 1


def release(match_id: UUID, fence: int) -> None:
    Match.objects.filter(id=match_id, fence=fence).update(node="")


@handles(LocateMatch)
@transaction.atomic
def locate_match(request: LocateMatch) -> str:
    match = Match.objects.select_for_update().filter(id=request.match_id, outcome=None).first()
    if match and _live().filter(address=match.node).exists():
        return match.node
    willing = dict(_live().filter(is_leaving=False).values_list("address", "places"))
    if not willing:
        raise Refusal(RefusalReason.UNAVAILABLE)
    loads = dict(Match.objects.filter(node__in=willing).values_list("node").annotate(Count("id")))
    address = min(willing, key=lambda at: (loads.get(at, 0) / willing[at], random.random()))
    if match:
        Match.objects.filter(id=match.id).update(node=address, fence=match.fence + 1)
    return address


@every(seconds=3600)
def forget_old_leases() -> None:
    Lease.objects.filter(until__lt=Now() - timedelta(days=1)).delete()


def _live() -> QuerySet[Lease]:
    return Lease.objects.filter(until__gt=Now())
