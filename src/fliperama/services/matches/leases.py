"""Records which node owns which match.

One lease covers all of a node's matches, and runs on the database's clock.
"""

import random
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Now

from fliperama.bus import handles
from fliperama.contracts.matches import CountHostedMatches, LocateMatch
from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.periodic_jobs import every
from fliperama.services.matches.models import Lease, Match

LEASE_DURATION = timedelta(seconds=3)


class Superseded(Exception):
    """The host may no longer write its match: the match is over, or another host has taken it."""


def own_address() -> str:
    """This node's name. It survives a restart, so the node need not wait out its old lease."""
    return str(settings.CONFIG.node_address)


def extend(max_matches: int) -> bool:
    """Renew the lease cheaply. Returns False if it has run out, and matches may have been taken."""
    ours = _live_leases().filter(address=own_address())
    return bool(ours.update(until=Now() + LEASE_DURATION, max_matches=max_matches))


def renew(is_leaving: bool) -> dict[UUID, int]:
    """Renew or create the lease. Returns the fence of each match that is still this node's."""
    fields = {"until": Now() + LEASE_DURATION, "is_leaving": is_leaving}
    if not Lease.objects.filter(address=own_address()).update(**fields):
        Lease.objects.create(address=own_address(), max_matches=settings.MAX_MATCHES, **fields)
    return dict(Match.objects.filter(node=own_address()).values_list("id", "fence"))


def hosted_matches() -> QuerySet[Match]:
    """The matches that some node has in memory."""
    return Match.objects.filter(outcome=None, node__in=_live_leases().values("address"))


@handles(CountHostedMatches)
def count_hosted_matches(request: CountHostedMatches) -> int:
    return hosted_matches().count()


def give_up() -> None:
    Lease.objects.filter(address=own_address()).delete()


def is_held_by_another_node(match: Match) -> bool:
    return (
        match.node not in ("", own_address()) and _live_leases().filter(address=match.node).exists()
    )


def take(match: Match) -> None:
    """Make this node the owner of a locked match. The higher fence shuts out the last owner."""
    if is_held_by_another_node(match):
        raise Superseded
    match.node, match.fence = own_address(), match.fence + 1


def release(match_id: UUID, fence: int) -> None:
    Match.objects.filter(id=match_id, fence=fence).update(node="")


@handles(LocateMatch)
@transaction.atomic
def locate_match(request: LocateMatch) -> str:
    match = Match.objects.select_for_update().filter(id=request.match_id, outcome=None).first()
    if match and _live_leases().filter(address=match.node).exists():
        return match.node
    capacities = dict(_live_leases().filter(is_leaving=False).values_list("address", "max_matches"))
    if not capacities:
        raise Refusal(Reason.UNAVAILABLE)
    loads = dict(
        Match.objects.filter(node__in=capacities).values_list("node").annotate(Count("id"))
    )
    address = min(capacities, key=lambda at: (loads.get(at, 0) / capacities[at], random.random()))
    if match:
        Match.objects.filter(id=match.id).update(node=address, fence=match.fence + 1)
    return address


@every(seconds=3600)
def forget_old_leases() -> None:
    Lease.objects.filter(until__lt=Now() - timedelta(days=1)).delete()


def _live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(until__gt=Now())
