"""Updates the ratings and the boards with each recorded match, oldest first.

This is a periodic job because it asks `accounts` who is registered, which a consumer may not do.
"""

from uuid import UUID

from django.db import transaction

from fliperama import bus
from fliperama.contracts.accounts import FindRegisteredPlayers
from fliperama.contracts.catalogue import games
from fliperama.runtime.periodic_jobs import every
from fliperama.services.stats import boards, ratings
from fliperama.services.stats.models import RecordedMatch

MATCHES_PER_RUN = 50


@every(seconds=0)
def settle_new_matches() -> None:
    waiting = RecordedMatch.objects.filter(is_settled=False, game__in=games()).defer("study")
    batch = list(waiting.order_by("finished_at")[:MATCHES_PER_RUN])
    contenders = frozenset(who for row in batch for who in ratings.contenders(row.info()))
    registered = bus.ask(FindRegisteredPlayers(contenders)) if contenders else frozenset()
    for recorded in batch:
        _settle(recorded, registered)


@transaction.atomic
def _settle(recorded: RecordedMatch, registered: frozenset[UUID]) -> None:
    if not RecordedMatch.objects.filter(pk=recorded.pk, is_settled=False).update(is_settled=True):
        return
    match, participations = recorded.info(), list(recorded.participation_set.select_for_update())
    for participation in participations:
        boards.update_bests(recorded, match, participation.player_id)
    present = registered & {participation.player_id for participation in participations}
    if (contenders := ratings.contenders(match)) and present.issuperset(contenders):
        ratings.rate(recorded, match, contenders)
