"""An arena's clock, its rests and its warm-ups."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.gm_requests import AddTime, RingBell
from fliperama.contracts.tournaments.settings import ARENA_MINUTES, OVERTIME_S
from fliperama.contracts.tournaments.state import LogAction, TournamentPhase
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import rows, transactions
from fliperama.services.tournaments.models import UNDER_WAY, Entrant, Tournament
from fliperama.services.tournaments.rows import EntrantRow
from fliperama.services.tournaments.running.arena import RunningArena


@handles(AddTime)
@transaction.atomic
def handle_add_time(request: AddTime) -> None:
    add_time(_lock_arena(request), request.minutes, request.actor)


@handles(RingBell)
@transaction.atomic
def handle_ring_bell(request: RingBell) -> None:
    ring_bell(_lock_arena(request), request.actor)


def add_time(tournament: Tournament, minutes: int, actor: Actor) -> None:
    total = tournament.settings.minutes + minutes
    if minutes < 1 or total not in ARENA_MINUTES or not tournament.bell_at:
        raise Refusal(Reason.BAD_PLAN, "minutes")
    tournament.set_settings(replace(tournament.settings, minutes=total))
    present = tournament.paused_at or timezone.now()
    tournament.bell_at = max(tournament.bell_at, present) + timedelta(minutes=minutes)
    tournament.closes_at = None
    transactions.log(tournament, LogAction.TIME_ADDED, actor)
    RunningArena(tournament).advance()


def ring_bell(tournament: Tournament, actor: Actor | None) -> None:
    if tournament.closes_at is None:
        tournament.bell_at = tournament.paused_at or timezone.now()
        tournament.closes_at = timezone.now() + timedelta(seconds=OVERTIME_S)
        transactions.log(tournament, LogAction.BELL, actor)
        RunningArena(tournament).advance()


def close(tournament: Tournament) -> None:
    """End the overtime. The matches that are still running are void."""
    running = RunningArena(tournament)
    running.stop_play()
    running.advance()


def set_resting(tournament: Tournament, entrant: Entrant | EntrantRow, is_resting: bool) -> None:
    if entrant.is_resting != is_resting and not entrant.is_gone:
        Entrant.objects.filter(id=entrant.id).update(is_resting=is_resting, free_at=timezone.now())
        RunningArena(tournament).advance()


def open_warm_up(match_id: UUID) -> None:
    if found := _warm_up(match_id):
        Entrant.objects.filter(id=found[1]).update(is_warm_up_live=True)
        transactions.push_change(found[0])


def end_warm_up(match_id: UUID, has_left: bool) -> None:
    """Another follows after a short wait, unless the entrant walked out of this one."""
    if found := _warm_up(match_id):
        running = RunningArena(found[0])
        over = {"warm_up_id": None, "is_warm_up_live": False, "free_at": timezone.now()}
        is_resting = has_left or running.entrant(found[1]).is_resting
        running.update_entrants([found[1]], is_resting=is_resting, **over)
        running.advance()


@every(seconds=0, is_deadline=True)
def pair_those_who_have_waited() -> None:
    """As an ordinary job, this would give way to pages for seconds whenever the arcade is busy."""
    for code in rows.arenas_to_pair(timezone.now()):
        with transaction.atomic():
            RunningArena(transactions.lock(code)).look_again()


@every(seconds=1, is_deadline=True)
def keep_time() -> None:
    now = timezone.now()
    is_time_up = Q(phase=TournamentPhase.RUNNING, bell_at__lte=now, closes_at=None)
    due = Tournament.objects.filter(is_time_up | Q(phase__in=UNDER_WAY, closes_at__lte=now))
    for code in list(due.values_list("code", flat=True)):
        with transaction.atomic():
            tournament = due.select_for_update().filter(code=code).first()
            if tournament and tournament.closes_at:
                close(tournament)
            elif tournament:
                ring_bell(tournament, actor=None)


@after_outage("tournaments")
def give_time_back(lost: timedelta) -> None:
    arenas = Tournament.objects.filter(phase__in=UNDER_WAY, bell_at__isnull=False)
    for tournament in arenas.select_for_update().order_by("code"):
        if tournament.closes_at:
            tournament.closes_at += lost
        elif tournament.bell_at and not tournament.paused_at:
            tournament.bell_at += lost
            tournament.pairs_at = timezone.now()  # Pairing stops when the old bell is near.
        transactions.save_and_push(tournament)


def _lock_arena(request: TournamentRequest[None]) -> Tournament:
    tournament = transactions.under_way(transactions.lock_as_gm(request))
    if not tournament.settings.is_arena:
        raise Refusal(Reason.BAD_PLAN, "format")
    return tournament


def _warm_up(match_id: UUID) -> tuple[Tournament, int] | None:
    """Lock the warm-up's arena, and return it with the entrant's id. None if it was called off."""
    if (unlocked := rows.entrant_warming_up_in(match_id)) is None:
        return None
    tournament = transactions.lock(unlocked.tournament_id)
    return (tournament, unlocked.id) if rows.entrant_warming_up_in(match_id) else None
