"""Admits guests, asks for matches and signs tickets, in a process that has joined the arcade.

It stands in for the rooms' pages, which would take minutes to start a thousand matches.
Django is set up only in that process, so its modules are imported inside the functions.
"""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID, uuid4

import django

from fliperama.contracts.accounts import AdmitGuest, GuestLogin
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, MatchKind, MatchRequested, Occupant
from tools.harness.arcade import wait_for

_desks = ThreadPoolExecutor(3)


def join(variables: Mapping[str, str]) -> None:
    os.environ.update(variables, DJANGO_SETTINGS_MODULE="fliperama.boot.settings")
    django.setup()


def admit(count: int) -> list[GuestLogin]:
    from fliperama import bus

    return list(_desks.map(bus.ask, [AdmitGuest(address=uuid4().hex) for _ in range(count)]))


def start_matches(game: str, options: dict[str, int], guests: list[GuestLogin]) -> list[UUID]:
    """Request a public match for each pair of guests. The arcade takes them from its queue."""
    from django.db import transaction

    from fliperama import bus
    from fliperama.services.matches.models import Match

    mode, ids = find_game(game).duel, [uuid4() for _ in guests[::2]]
    options, people = mode.checked_options(options), [Occupant(g.actor.player_id) for g in guests]
    with transaction.atomic():
        for match_id, *pair in zip(ids, people[::2], people[1::2], strict=True):
            terms = (game, mode.id, options, MatchKind.ONLINE, tuple(pair))
            bus.publish(MatchRequested(Fixture(match_id, *terms, match_id.hex[:6], is_public=True)))
    wait_for(lambda: Match.objects.filter(id__in=ids).count() == len(ids), "the matches", 90)
    return ids


def socket_paths(visits: list[tuple[UUID, GuestLogin]]) -> list[str]:
    from fliperama.services.matches.tickets import MatchTicket, sign

    tickets = [MatchTicket(match, g.actor.player_id, g.actor.login_id) for match, g in visits]
    return [f"/play/{ticket.match_id}?ticket={sign(ticket)}" for ticket in tickets]


def stated_capacity() -> int:
    from django.conf import settings

    return int(settings.MAX_MATCHES)
