"""Starting, pausing, resuming and cancelling a tournament."""

from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.gm_requests import SetPhase
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.state import EntrantStatus, LogAction, TournamentPhase
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import material, rows, seeding, transactions
from fliperama.services.tournaments.models import UNFINISHED, Entrant, Tournament
from fliperama.services.tournaments.running import load_running
from fliperama.services.tournaments.running.base import RunningTournament
from fliperama.services.tournaments.transactions import log, notify

MAX_START_DELAY = timedelta(minutes=5)


@handles(SetPhase)
def set_phase(request: SetPhase) -> None:
    ratings = seeding.ratings_for(request.code) if request.phase is TournamentPhase.RUNNING else {}
    with transaction.atomic():
        change_phase(transactions.lock_as_gm(request), request.phase, request.actor, ratings)


def change_phase(
    tournament: Tournament, phase: TournamentPhase, actor: Actor | None, ratings: Mapping[UUID, int]
) -> None:
    """`ratings` are for seeding at the start."""
    match TournamentPhase(tournament.phase), phase:
        case present, wanted if present is wanted:
            return
        case TournamentPhase.OPEN, TournamentPhase.RUNNING:
            _start(tournament, actor, ratings)
        case TournamentPhase.RUNNING, TournamentPhase.PAUSED:
            running = load_running(tournament)
            pause(running, actor)
            running.advance()
        case TournamentPhase.PAUSED, TournamentPhase.RUNNING:
            _resume(tournament, actor)
        case present, TournamentPhase.CANCELLED if present in UNFINISHED:
            _cancel(load_running(tournament), actor)
        case _:
            raise Refusal(Reason.NOT_RUNNING)


def pause(running: RunningTournament, actor: Actor | None) -> None:
    """Pause and end the open calls, so that everyone gets their full time again on resuming."""
    for row in running.calls():
        if not row.match_id:
            running.end_call(row.key)
    running.tournament.paused_at = timezone.now()
    _enter_phase(running.tournament, TournamentPhase.PAUSED, LogAction.PAUSED, actor)


@after_outage("tournaments")
def put_off_missed_starts(lost: timedelta) -> None:
    """Delay starts, to give back some of the time in which nobody could join or check in."""
    earliest = timezone.now() + min(lost, MAX_START_DELAY)
    missed = Tournament.objects.filter(phase=TournamentPhase.OPEN, starts_at__lt=earliest)
    for tournament in missed.select_for_update().order_by("code"):
        tournament.starts_at = earliest
        tournament.set_settings(replace(tournament.settings, starts_at=earliest))
        transactions.save_and_push(tournament, lists=True)


@every(seconds=1, is_deadline=True)
def start_on_time() -> None:
    due = Tournament.objects.filter(phase=TournamentPhase.OPEN, starts_at__lte=timezone.now())
    for code in list(due.values_list("code", flat=True)):
        ratings = seeding.ratings_for(code)
        with transaction.atomic():
            if tournament := due.select_for_update().filter(code=code).first():
                try:
                    _start(tournament, None, ratings)
                except Refusal:
                    tournament.starts_at = None
                    log(tournament, LogAction.NOT_STARTED)
                    transactions.save_and_push(tournament)


@every(seconds=10)
def ask_for_check_ins() -> None:
    due = Tournament.objects.filter(phase=TournamentPhase.OPEN, reminds_at__lte=timezone.now())
    for code in list(due.values_list("code", flat=True)):
        with transaction.atomic():
            if tournament := due.select_for_update().filter(code=code).first():
                tournament.reminds_at = None
                joined = tournament.entrants.filter(status=EntrantStatus.JOINED)
                notify(tournament, TournamentNewsKind.CHECK_IN, (who.player_id for who in joined))
                transactions.save_and_push(tournament)


def _start(tournament: Tournament, actor: Actor | None, ratings: Mapping[UUID, int]) -> None:
    """An arena may start empty, since people join it at any time."""
    placed, settings = rows.placed(tournament), tournament.settings
    joined = [who for who in placed if who.status == EntrantStatus.JOINED]
    absent = joined if settings.needs_check_in else []
    if len(placed) - len(absent) < 2 and not settings.is_arena:
        raise Refusal(Reason.TOO_FEW)
    notify(tournament, TournamentNewsKind.REMOVED, (who.player_id for who in absent))
    Entrant.objects.filter(id__in=[who.id for who in absent]).update(status=EntrantStatus.ABSENT)
    seeding.arrange(tournament, tournament.settings.seeding, ratings)
    tournament.started_at, tournament.starts_at, tournament.reminds_at = timezone.now(), None, None
    if settings.is_arena:
        tournament.bell_at = timezone.now() + timedelta(minutes=settings.minutes)
    _enter_phase(tournament, TournamentPhase.RUNNING, LogAction.STARTED, actor)
    load_running(tournament).advance()


def _resume(tournament: Tournament, actor: Actor | None) -> None:
    if tournament.bell_at and tournament.paused_at:
        tournament.bell_at += timezone.now() - tournament.paused_at
    tournament.paused_at = None
    _enter_phase(tournament, TournamentPhase.RUNNING, LogAction.RESUMED, actor)
    load_running(tournament).advance()


def _cancel(running: RunningTournament, actor: Actor | None) -> None:
    running.stop_play()
    running.save()
    running.tournament.finished_at = timezone.now()
    _enter_phase(running.tournament, TournamentPhase.CANCELLED, LogAction.CANCELLED, actor)
    if running.tournament.settings.material:
        material.tell_provider(running.tournament)


def _enter_phase(
    tournament: Tournament, phase: TournamentPhase, act: LogAction, actor: Actor | None
) -> None:
    tournament.phase = phase
    log(tournament, act, actor)
    transactions.notify_everyone(tournament, TournamentNewsKind(act.value))
    transactions.save_and_push(tournament, lists=True)
