"""Quick match: pairs two waiting players in a rated room, on the game's usual options."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Role, player_topic
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Kind
from fliperama.contracts.social import Paired, Search, Seek, StopSeeking
from fliperama.services.lobby import changes
from fliperama.services.lobby.models import Seeker

LAPSES = timedelta(seconds=6)


@handles(Seek)
@transaction.atomic
def seek(request: Seek) -> Search:
    request.actor.require(Role.PLAYER)
    game, me, now = find_game(request.game), request.actor.player_id, timezone.now()
    mode = game.duel
    Seeker.objects.filter(seen_at__lt=now - LAPSES).delete()
    seekers = Seeker.objects.select_for_update().filter(game=game.id)
    seeker = seekers.filter(player_id=me).first() or Seeker(me, game.id, since=now)
    rival = seekers.filter(room_code="").exclude(player_id=me).order_by("since").first()
    if rival and not seeker.room_code:
        options = mode.checked_options({})
        room = changes.create(game.id, mode.id, options, Kind.ONLINE, rival.player_id)
        room.is_public = room.is_rated = True
        changes.enter(room, me)
        changes.free_seats(room).update(player_id=me)
        changes.request_match(room)
        changes.settle(room)
        seeker.room_code = rival.room_code = room.code
        rival.seen_at = now
        rival.save()
        bus.push(player_topic(rival.player_id), Paired())
    seeker.seen_at = now
    seeker.save()
    if seeker.room_code:
        seeker.delete()
    has_waited = now - seeker.since >= timedelta(seconds=settings.AI_OFFER_S)
    return Search(seeker.room_code or None, offers_ai=has_waited)


@handles(StopSeeking)
def stop_seeking(request: StopSeeking) -> None:
    Seeker.objects.filter(player_id=request.actor.player_id).delete()
