"""Takes each recorded match into the ratings and the boards, oldest first.

This is a chore because it asks `accounts` who is registered, which a consumer may not do.
"""

from uuid import UUID

from django.db import transaction

from fliperama import bus
from fliperama.contracts.accounts import FindRegisteredPlayers
from fliperama.contracts.catalogue import games
from fliperama.runtime.periodic_jobs import every
from fliperama.services.stats import boards, ratings
from fliperama.services.stats.models import Record

MATCHES_PER_TURN = 50


@every(seconds=0)
def settle_new_matches() -> None:
    waiting = Record.objects.filter(is_settled=False, game__in=games()).defer("study")
    batch = list(waiting.order_by("finished_at")[:MATCHES_PER_TURN])
    contenders = frozenset(who for record in batch for who in ratings.contenders(record.info()))
    registered = bus.ask(FindRegisteredPlayers(contenders)) if contenders else frozenset()
    for record in batch:
        _settle(record, registered)


@transaction.atomic
def _settle(record: Record, registered: frozenset[UUID]) -> None:
    if not Record.objects.filter(pk=record.pk, is_settled=False).update(is_settled=True):
        return
    match, appearances = record.info(), list(record.appearance_set.select_for_update())
    for appearance in appearances:
        boards.enter(record, match, appearance.player_id)
    present = registered & {appearance.player_id for appearance in appearances}
    if (contenders := ratings.contenders(match)) and present.issuperset(contenders):
        ratings.rate(record, match, contenders)
