"""Starting, pausing, resuming and cancelling."""

from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from msgspec import to_builtins
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    EntrantStatus,
    LogAction,
    SetPhase,
    TournamentNewsKind,
    TournamentPhase,
)
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import material, seeding, transactions
from fliperama.services.tournaments.models import UNFINISHED, Tournament
from fliperama.services.tournaments.running import RunningTournament

MAX_START_DELAY = timedelta(minutes=5)


@handles(SetPhase)
def set_phase(request: SetPhase) -> None:
    ratings = seeding.ratings_for(request.code) if request.phase is TournamentPhase.RUNNING else {}
    with transaction.atomic():
        actor, tournament = request.actor, transactions.lock_as_gm(request.actor, request.code)
        match TournamentPhase(tournament.phase), request.phase:
            case present, wanted if present is wanted:
                return
            case TournamentPhase.OPEN, TournamentPhase.RUNNING:
                _start(tournament, actor, ratings)
            case TournamentPhase.RUNNING, TournamentPhase.PAUSED:
                pause(RunningTournament(tournament), actor)
            case TournamentPhase.PAUSED, TournamentPhase.RUNNING:
                _enter(tournament, TournamentPhase.RUNNING, LogAction.RESUMED, actor)
                RunningTournament(tournament).advance()
            case present, TournamentPhase.CANCELLED if present in UNFINISHED:
                _cancel(RunningTournament(tournament), actor)
            case _:
                raise Refusal(RefusalReason.NOT_RUNNING)


def pause(run: RunningTournament, actor: Actor | None) -> None:
    """Calls are taken back, so that everyone has the whole time again afterwards."""
    for row in run.rows.values():
        if row.called and not row.match_id:
            run.end_call(row)
    _enter(run.tournament, TournamentPhase.PAUSED, LogAction.PAUSED, actor)


@after_outage("tournaments")
def put_off_missed_starts(lost: timedelta) -> None:
    """People get back some of the time in which they could not join or check in."""
    earliest = timezone.now() + min(lost, MAX_START_DELAY)
    missed = Tournament.objects.filter(phase=TournamentPhase.OPEN, starts_at__lt=earliest)
    for tournament in missed.select_for_update().order_by("code"):
        tournament.starts_at = earliest
        plan = replace(tournament.plan, starts_at=tournament.starts_at)
        tournament.settings = to_builtins(plan)
        transactions.announce(tournament, lists=True)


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
                    transactions.log(tournament, LogAction.NOT_STARTED)
                    transactions.announce(tournament)


@every(seconds=10)
def ask_for_check_ins() -> None:
    due = Tournament.objects.filter(phase=TournamentPhase.OPEN, reminds_at__lte=timezone.now())
    for code in list(due.values_list("code", flat=True)):
        with transaction.atomic():
            if tournament := due.select_for_update().filter(code=code).first():
                tournament.reminds_at = None
                joined = tournament.entrants.filter(status=EntrantStatus.JOINED)
                transactions.tell(
                    tournament, TournamentNewsKind.CHECK_IN, (who.player_id for who in joined)
                )
                transactions.announce(tournament)


def _start(tournament: Tournament, actor: Actor | None, ratings: Mapping[UUID, int]) -> None:
    needs_check_in = tournament.plan.needs_check_in
    here = [
        e for e in tournament.placed() if e.status == EntrantStatus.CHECKED_IN or not needs_check_in
    ]
    if len(here) < 2:
        raise Refusal(RefusalReason.TOO_FEW)
    left_out = tournament.entrants.exclude(id__in=[who.id for who in here])
    absent = left_out.filter(status=EntrantStatus.JOINED)
    transactions.tell(tournament, TournamentNewsKind.REMOVED, (who.player_id for who in absent))
    absent.update(status=EntrantStatus.ABSENT)
    left_out.exclude(status=EntrantStatus.ABSENT).delete()
    seeding.arrange(tournament, tournament.plan.seeding, ratings)
    tournament.started_at, tournament.starts_at, tournament.reminds_at = timezone.now(), None, None
    _enter(tournament, TournamentPhase.RUNNING, LogAction.STARTED, actor)
    RunningTournament(tournament).advance()


def _cancel(run: RunningTournament, actor: Actor) -> None:
    for row in run.rows.values():
        if row.called:
            run.end_call(row)
    run.tournament.finished_at = timezone.now()
    _enter(run.tournament, TournamentPhase.CANCELLED, LogAction.CANCELLED, actor)
    if run.tournament.plan.material:
        material.tell_provider(run.tournament)


def _enter(
    tournament: Tournament, phase: TournamentPhase, act: LogAction, actor: Actor | None
) -> None:
    tournament.phase = phase
    transactions.log(tournament, act, actor)
    transactions.tell_everyone(tournament, TournamentNewsKind(act.value))
    transactions.announce(tournament, lists=True)
