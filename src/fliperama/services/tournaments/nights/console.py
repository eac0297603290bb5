"""What a GM does to a night as it runs."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments.nights import (
    MAX_ANNOUNCEMENT_LENGTH,
    Announce,
    ChangeNightControls,
    GiveMoreTime,
    ItemStatus,
    MoveOn,
    SetNightPhase,
)
from fliperama.contracts.tournaments.settings import MORE_MINUTES, TournamentFormat
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.services.tournaments import (
    arenas,
    controls,
    match_flow,
    phases,
    rulings,
    transactions,
)
from fliperama.services.tournaments.models import Night, Tournament
from fliperama.services.tournaments.nights import people, progress, raids
from fliperama.services.tournaments.nights.transactions import (
    lock_current,
    lock_night_as_gm,
    save_night,
    unfinished,
)
from fliperama.services.tournaments.running.bracket import RunningBracket

MORE_TIME = timedelta(minutes=1)


@handles(SetNightPhase)
@transaction.atomic
def set_night_phase(request: SetNightPhase) -> None:
    night, actor, wanted = lock_night_as_gm(request), request.actor, request.phase
    if night.phase == wanted and wanted is not TournamentPhase.RUNNING:
        return
    tournament = lock_current(unfinished(night))
    match TournamentPhase(night.phase), wanted:
        case TournamentPhase.OPEN, TournamentPhase.RUNNING:
            progress.start_next(night)
        case present, _ if (
            TournamentPhase.OPEN in (present, wanted) and wanted is not TournamentPhase.CANCELLED
        ):
            raise Refusal(Reason.NOT_RUNNING)
        case _, TournamentPhase.FINISHED:
            night.items.filter(status=ItemStatus.WAITING).update(status=ItemStatus.SKIPPED)
            if tournament:
                _end_at_once(tournament, actor)
            raids.end_current(night)
            progress.go_on(night)
        case _:  # An item may have been paused by itself, so it is resumed even if the night runs.
            if tournament:
                phases.change_phase(tournament, wanted, actor, ratings={})
            if wanted is TournamentPhase.CANCELLED:
                raids.end_current(night)
                night.next_at, night.finished_at = None, timezone.now()
            night.phase = wanted
            progress.go_on(night)


@handles(MoveOn)
@transaction.atomic
def move_on(request: MoveOn) -> None:
    night = unfinished(lock_night_as_gm(request))
    item = night.items.filter(status__in=(ItemStatus.CURRENT, ItemStatus.WAITING)).first()
    if item is None or item.id != request.item_id:
        return
    if item.status == ItemStatus.WAITING and not request.is_current:
        progress.start_next(night)
    elif request.is_current and (tournament := lock_current(night)):
        _end_soon(tournament, request.actor)
    elif request.is_current and raids.end_current(night):
        progress.go_on(night)


@handles(GiveMoreTime)
@transaction.atomic
def give_more_time(request: GiveMoreTime) -> None:
    night = unfinished(lock_night_as_gm(request))
    if night.next_at:
        night.next_at += MORE_TIME
        save_night(night)
    elif (tournament := lock_current(night)) is None:
        raise Refusal(Reason.NOT_RUNNING)
    elif tournament.settings.is_arena:
        arenas.add_time(tournament, MORE_MINUTES, request.actor)
        people.enter_those_left_out(night, tournament)
    else:
        match_flow.extend_calls_of(tournament, MORE_TIME)


@handles(Announce)
@transaction.atomic
def announce(request: Announce) -> None:
    night, text = lock_night_as_gm(request), tidy_name(request.text, MAX_ANNOUNCEMENT_LENGTH)
    if request.text.strip() and not text:
        raise Refusal(Reason.BAD_PLAN, "text")
    night.announcement, night.announced_at = text, timezone.now() if text else None
    save_night(night)


@handles(ChangeNightControls)
@transaction.atomic
def change_night_controls(request: ChangeNightControls) -> None:
    night = lock_night_as_gm(request)
    controls.apply_change(night, request)
    for tournament in _lock_all_items(night):
        tournament.chat, tournament.names = night.chat, night.names
        tournament.has_cheers = night.has_cheers
        transactions.save_and_push(tournament)
    save_night(night)


def _lock_all_items(night: Night) -> list[Tournament]:
    codes = night.items.exclude(tournament=None).values_list("tournament", flat=True)
    return [transactions.lock(code) for code in sorted(codes)]


def _end_soon(tournament: Tournament, actor: Actor) -> None:
    is_swiss = tournament.settings.format is TournamentFormat.SWISS
    paired = len(tournament.swiss_rounds)
    if tournament.settings.is_arena and not tournament.closes_at:
        arenas.ring_bell(tournament, actor)
    elif is_swiss and paired < RunningBracket(tournament).bracket.rounds:
        rulings.set_swiss_rounds(tournament, paired, actor)
    else:
        _end_at_once(tournament, actor)


def _end_at_once(tournament: Tournament, actor: Actor) -> None:
    if tournament.settings.is_arena:
        arenas.ring_bell(tournament, actor)
        arenas.close(tournament)
    else:
        phases.change_phase(tournament, TournamentPhase.CANCELLED, actor, ratings={})
