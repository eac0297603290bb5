"""Quick match: pairs two waiting players of similar rating, in a rated room."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Role, player_topic
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import Paired, QuickMatchStatus, SeekOpponent, StopSeeking
from fliperama.contracts.stats import FIRST_RATING, GetRatings
from fliperama.runtime.locks import advisory_lock
from fliperama.services.lobby import blocks, room_changes
from fliperama.services.lobby.models import Seeker

SEARCH_TIMEOUT = timedelta(seconds=6)
FIRST_RATING_WINDOW = 150
WIDENING_PER_SECOND = 30


@handles(SeekOpponent)
def seek(request: SeekOpponent) -> QuickMatchStatus:
    request.actor.require(Role.PLAYER)
    me = request.actor.player_id
    try:
        ratings = bus.ask(GetRatings(request.game, frozenset({me})))
    except Refusal:  # People can still play while `stats` is down.
        ratings = {}
    return _search(
        request, ratings.get(me, FIRST_RATING), blocks.if_available(request.actor).either_way
    )


@transaction.atomic
def _search(request: SeekOpponent, rating: int, avoided: frozenset[UUID]) -> QuickMatchStatus:
    game, me, now = find_game(request.game), request.actor.player_id, timezone.now()
    mode = game.duel
    advisory_lock("seekers")  # Or two who ask at once would miss each other, or deadlock.
    Seeker.objects.filter(seen_at__lt=now - SEARCH_TIMEOUT).delete()
    seekers = Seeker.objects.select_for_update().filter(game=game.id).order_by("player_id")
    others = {other.player_id: other for other in seekers if other.player_id not in avoided}
    seeker = others.pop(me, None) or Seeker(me, game.id, since=now)
    seeker.rating, seeker.is_guest = rating, request.actor.is_guest
    rival = _best_rival(seeker, (other for other in others.values() if not other.room_code), now)
    if rival and not seeker.room_code:
        options = mode.checked_options({})
        room = room_changes.create(game.id, mode.id, options, MatchKind.ONLINE, rival.player_id)
        room.is_public = room.is_rated = True
        room_changes.enter(room, me)
        room_changes.free_seats(room).update(player_id=me)
        room_changes.request_match(room)
        room_changes.save_and_announce(room)
        seeker.room_code = rival.room_code = room.code
        rival.seen_at = now
        rival.save()
        bus.push(player_topic(rival.player_id), Paired())
    seeker.seen_at = now
    seeker.save()
    if seeker.room_code:
        seeker.delete()
    has_waited = now - seeker.since >= timedelta(seconds=settings.AI_OFFER_S)
    return QuickMatchStatus(seeker.room_code or None, offers_ai=has_waited)


def _best_rival(seeker: Seeker, others: Iterable[Seeker], now: datetime) -> Seeker | None:
    """The closest rating in the window. Guests are unrated, so they meet each other first."""

    def gap(other: Seeker) -> int:
        return abs(other.rating - seeker.rating)

    def window(other: Seeker) -> float:
        return (
            FIRST_RATING_WINDOW
            + WIDENING_PER_SECOND * (now - min(seeker.since, other.since)).total_seconds()
        )

    return min(
        (other for other in others if gap(other) <= window(other)),
        key=lambda other: (other.is_guest != seeker.is_guest, gap(other), other.since),
        default=None,
    )


@handles(StopSeeking)
def stop_seeking(request: StopSeeking) -> None:
    Seeker.objects.filter(player_id=request.actor.player_id).delete()
