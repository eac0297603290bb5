"""Opens raids, finds them by their code, and says who may play in one."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor, GuestLoggedIn, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, IssueTicket, MatchFinished, MatchKind, RaidTerms
from fliperama.contracts.material import ShareMaterial
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.raids import (
    RAID_CODE_LENGTH,
    FindRaid,
    GetRaidSetup,
    OpenRaid,
    RaidChanged,
    RaidSetup,
    raid_topic,
)
from fliperama.contracts.tournaments.nights import GetNight
from fliperama.runtime.codes import new_code
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.matches import creation, merging, store
from fliperama.services.matches.models import Match, RaidCode
from fliperama.services.matches.raids.store import RaidCheckpoint, setup_of, tell_provider
from fliperama.services.matches.tickets import MatchTicket

MAX_OPEN_PER_HOST = 3
"""Opening another cancels the oldest."""
OPENINGS = RateLimiter("raids", times=10, seconds=60)
CODE_LIFETIME = timedelta(days=1)


@handles(OpenRaid)
def open_raid(request: OpenRaid) -> Fixture:
    actor, mode = request.actor, find_game(request.game).require_raid().mode
    actor.require(Role.PLAYER)
    options, material = mode.checked_options(request.options), None
    if material_id := mode.material_id(options):
        material = bus.ask(ShareMaterial(actor, material_id, frozenset({actor.player_id})))
    terms = RaidTerms(actor.player_id, code=request.code.upper() or _unused_code())
    fixture = Fixture(
        uuid4(), request.game, mode.id, options, MatchKind.ONLINE, (), material=material, raid=terms
    )
    furnished = creation.material_of(fixture)
    with transaction.atomic():
        OPENINGS.spend(actor.player_id)
        if request.code:
            previous = _find(terms.code, for_update=True)
            if previous.host_id != actor.player_id:
                raise Refusal(Reason.NOT_HOST)
            store.call_off(previous.match_id)
        running = RaidCode.objects.filter(host_id=actor.player_id, match__outcome=None)
        for old in running.order_by("-opened_at")[MAX_OPEN_PER_HOST - 1 :]:
            store.call_off(old.match_id)
        creation.create(fixture, furnished)
        latest = {"match_id": fixture.match_id, "opened_at": timezone.now()}
        RaidCode(code=terms.code, host_id=actor.player_id, **latest).save()
        bus.push(raid_topic(terms.code), RaidChanged())
    return fixture


@handles(FindRaid)
def find_raid(request: FindRaid) -> Fixture:
    return _find(request.code.upper()).match.info().fixture


@handles(GetRaidSetup)
def get_raid_setup(request: GetRaidSetup) -> RaidSetup:
    running = Match.objects.filter(id=request.match_id, outcome=None).defer("checkpoint")
    if (match := running.first()) and (fixture := match.stored_fixture()).raid:
        return RaidSetup(setup_of(fixture, match.stored_material()), match.seed)
    raise Refusal(Reason.NO_SUCH_MATCH)


def raid_ticket(request: IssueTicket, terms: RaidTerms) -> MatchTicket:
    """Anyone who has a lone raid's address may play. A night's raid is for the night's people."""
    actor, may_play = request.actor, not request.only_watches
    if may_play:
        actor.require(Role.PLAYER)
    if may_play and terms.night:
        people = bus.ask(GetNight(terms.night)).people
        if all(who.player_id != actor.player_id for who in people):
            raise Refusal(Reason.NOT_ENTERED)
    known_as, is_host = _id_in_raid(request.match_id, actor), actor.player_id == terms.host_id
    return MatchTicket(request.match_id, known_as, actor.login_id, may_play, is_host=is_host)


def _id_in_raid(match_id: UUID, actor: Actor) -> UUID:
    """Someone who entered as a guest, and has logged in since, keeps that seat."""
    if guests := merging.guests_of(actor.player_id):
        saved = Match.objects.filter(id=match_id).values_list("checkpoint", flat=True).first()
        for seat in msgspec.json.decode(saved, type=RaidCheckpoint).seats if saved else ():
            if seat.player_id in (actor.player_id, *guests):
                return seat.player_id
    return actor.player_id


@consumes(MatchFinished, "matches")
def close_material(event: MatchFinished) -> None:
    tell_provider(event.fixture, is_over=True)


@consumes(GuestLoggedIn, "matches.raids")
def keep_hosting(event: GuestLoggedIn) -> None:
    RaidCode.objects.filter(host_id=event.guest_id).update(host_id=event.player_id)


@every(seconds=3600)
def forget_old_codes() -> None:
    old = RaidCode.objects.filter(opened_at__lt=timezone.now() - CODE_LIFETIME)
    old.exclude(match__outcome=None).delete()


def _find(code: str, for_update: bool = False) -> RaidCode:
    codes = RaidCode.objects.select_for_update() if for_update else RaidCode.objects.all()
    with suppress(RaidCode.DoesNotExist):
        return codes.get(code=code)
    raise Refusal(Reason.NO_SUCH_ROOM)


def _unused_code() -> str:
    while RaidCode.objects.filter(code=(code := new_code(RAID_CODE_LENGTH))).exists():
        pass
    return code
