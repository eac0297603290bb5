"""Handles what other services ask of `matches`, and cancels the matches that nobody is in."""

from datetime import timedelta
from uuid import UUID, uuid5

import msgspec
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.lobby import FindRoomOfMatch
from fliperama.contracts.matches import (
    GetMatch,
    IssueTicket,
    ListLiveMatches,
    LiveMatch,
    MatchCalledOff,
    MatchInfo,
    MatchRefused,
    MatchRequested,
    MatchStarted,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.cheering import may_cheer
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.matches import creation, leases, merging, store, tickets
from fliperama.services.matches.models import Match, match_info
from fliperama.services.matches.node import node
from fliperama.services.matches.raids.handlers import raid_ticket
from fliperama.services.matches.tickets import MatchTicket

MAX_LISTED = 100
INFO_SQL = "SELECT fixture, checkpoint, outcome FROM matches_match WHERE id = %s"


@consumes(MatchRequested, "matches")
def create_match(event: MatchRequested) -> None:
    fixture = event.fixture
    try:
        creation.check(fixture)
        material = creation.material_of(fixture)
    except Refusal as refusal:
        if refusal.reason is Reason.UNAVAILABLE:  # The files are out of reach, for now.
            raise
        bus.publish(MatchRefused(fixture.match_id, refusal.reason))
        return
    creation.create(fixture, material)
    bus.publish(MatchStarted(fixture.match_id))


@consumes(MatchCalledOff, "matches")
def call_off(event: MatchCalledOff) -> None:
    store.call_off(event.match_id)


@handles(GetMatch)
def get_match(request: GetMatch) -> MatchInfo:
    return _visible_match(request.actor, request.match_id)


@handles(IssueTicket)
def issue_ticket(request: IssueTicket) -> str:
    actor = request.actor
    lineup = _visible_match(actor, request.match_id).lineup
    if lineup.raid:
        return tickets.sign(raid_ticket(request, lineup.raid))
    seats = lineup.seats_of(actor.player_id)
    if seats and not request.only_watches:
        actor.require(Role.PLAYER)
    # A room's spectator keeps their own id, so that removal from the room closes their socket.
    is_second_screen = request.only_watches and (seats or not lineup.room_code)
    known_as = merging.id_in_match(request.match_id, actor.player_id) if seats else actor.player_id
    viewer_id = uuid5(actor.player_id, "screen") if is_second_screen else known_as
    may_play = actor.role >= Role.PLAYER and not request.only_watches
    only_leaves = request.only_leaves and bool(seats) and may_play
    terms = request.match_id, viewer_id, actor.login_id, may_play, only_leaves
    return tickets.sign(MatchTicket(*terms, may_cheer=not seats and may_cheer(lineup)))


@handles(ListLiveMatches)
def list_live_matches(request: ListLiveMatches) -> list[LiveMatch]:
    running = Match.objects.filter(expires_at__isnull=False).exclude(listing=None)
    listings = running.values_list("listing", flat=True)
    live = [msgspec.json.decode(listing, type=LiveMatch) for listing in listings if listing]
    return sorted(live, key=lambda match: -match.viewers)[:MAX_LISTED]


@after_outage("matches")
def keep_matches_longer(lost: timedelta) -> None:
    Match.objects.filter(expires_at__isnull=False).update(expires_at=F("expires_at") + lost)


@every(seconds=60, is_deadline=True)
@transaction.atomic
def cancel_deserted_matches() -> None:
    for match in Match.objects.select_for_update().filter(expires_at__lt=timezone.now()):
        if match.id not in node.hosts and not leases.is_held_by_another_node(match):
            occupants = match.info().fixture.occupants
            store.cancel(match.id, tuple(s for s, who in enumerate(occupants) if who.player_id))


def _visible_match(actor: Actor | None, match_id: UUID) -> MatchInfo:
    # Each player asks several times on the way in, and the ORM takes long to build a query.
    with connection.cursor() as cursor:
        cursor.execute(INFO_SQL, [match_id.hex])
        found = cursor.fetchone()
    if not found:
        raise Refusal(Reason.NO_SUCH_MATCH)
    info = merging.as_shown(match_info(*found))
    if info.fixture.tournament or info.fixture.raid:
        return info
    if actor is None:
        raise Refusal(Reason.NO_SUCH_MATCH)
    has_played = info.fixture.seats_of(actor.player_id) or info.lineup.seats_of(actor.player_id)
    if not has_played and not bus.ask(FindRoomOfMatch(actor, match_id)):
        raise Refusal(Reason.NO_SUCH_MATCH)
    return info
