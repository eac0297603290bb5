"""Puts the entrants in order."""

import random
from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db import transaction
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import FIRST_RATING, GetRatings
from fliperama.contracts.tournaments.gm_requests import SeedEntrants
from fliperama.contracts.tournaments.settings import Seeding
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.services.tournaments import rows, transactions
from fliperama.services.tournaments.models import Entrant, Tournament
from fliperama.services.tournaments.rows import EntrantRow


@handles(SeedEntrants)
def seed(request: SeedEntrants) -> None:
    ratings = ratings_for(request.code) if request.seeding is Seeding.RATING else {}
    with transaction.atomic():
        tournament = transactions.lock_unstarted_as_gm(request)
        arrange(tournament, request.seeding, ratings, request.order)
        tournament.set_settings(replace(tournament.settings, seeding=Seeding.HAND))
        transactions.save_and_push(tournament)


def ratings_for(code: str) -> dict[UUID, int]:
    """Fetch the entrants' ratings. If `stats` is down they count as unrated, so it can start."""
    tournament = transactions.find(code)
    if tournament.phase != TournamentPhase.OPEN:
        return {}
    player_ids = frozenset(who.player_id for who in rows.placed(tournament) if who.player_id)
    try:
        return bus.ask(GetRatings(tournament.settings.game, player_ids))
    except Refusal:
        return {}


def arrange(
    tournament: Tournament, how: Seeding, ratings: Mapping[UUID, int], order: Sequence[int] = ()
) -> None:
    entrants, levels = rows.placed(tournament), list(find_game(tournament.settings.game).bot_levels)

    def strength(who: EntrantRow) -> tuple[bool, int]:
        if who.bot_level:
            return False, levels.index(who.bot_level)
        return True, ratings.get(who.player_id, FIRST_RATING) if who.player_id else FIRST_RATING

    if how is Seeding.RANDOM:
        random.shuffle(entrants)
    elif how is Seeding.RATING:
        entrants.sort(key=strength, reverse=True)
    elif set(order) - {who.id for who in entrants}:
        raise Refusal(Reason.NO_SUCH_ENTRANT)
    else:
        places = {entrant_id: place for place, entrant_id in enumerate(order)}
        entrants.sort(key=lambda who: places.get(who.id, len(order)))
    moved = [
        Entrant(id=who.id, tournament=tournament, status=who.status, order=place)
        for place, who in enumerate(entrants, 1)
        if who.order != place
    ]
    # Every row exists, so this only updates. `bulk_update` takes several times as long.
    Entrant.objects.bulk_create(
        moved, update_conflicts=True, unique_fields=["id"], update_fields=["order"]
    )
