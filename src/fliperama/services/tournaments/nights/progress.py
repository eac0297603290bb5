"""Takes a night through its programme: each item, its scores, a break, and the next."""

from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from fliperama.contracts.catalogue import games
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import BREAK_S, ItemStatus, RaidPlan, TournamentPlan
from fliperama.contracts.tournaments.state import OVER, EntrantStatus, LogAction, TournamentPhase
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.uptime import after_outage
from fliperama.services.tournaments import creation, entries, phases
from fliperama.services.tournaments.models import UNDER_WAY, Entrant, Item, Night, Tournament
from fliperama.services.tournaments.nights import raids
from fliperama.services.tournaments.nights.boards import read_night
from fliperama.services.tournaments.nights.results import results_of, winning_teams
from fliperama.services.tournaments.nights.transactions import lock_night, save_night
from fliperama.services.tournaments.views.base import TournamentView
from fliperama.services.tournaments.views.cache import current_view


def go_on(night: Night) -> None:
    """Save a change. Between two items, begin the break, or finish if nothing is left to play."""
    statuses = set(night.items.values_list("status", flat=True))
    if night.phase in UNDER_WAY and ItemStatus.CURRENT not in statuses:
        if ItemStatus.WAITING not in statuses:
            night.phase, night.finished_at = TournamentPhase.FINISHED, timezone.now()
        is_running = night.phase == TournamentPhase.RUNNING
        end_of_break = night.next_at or timezone.now() + timedelta(seconds=BREAK_S)
        night.next_at = end_of_break if is_running else None
    save_night(night, lists=True)


def start_next(night: Night) -> None:
    """Start the first item that is waiting. Refuses a bracket for which too few are here."""
    if (item := night.items.filter(status=ItemStatus.WAITING).first()) is None:
        raise Refusal(Reason.NO_SUCH_ITEM)
    if isinstance(plan := item.plan, RaidPlan):
        raids.start_round(night, item, plan)
    else:
        item.tournament = _start_tournament(night, plan)
    # Items that were skipped before it move behind it, where they can still be brought back.
    passed = night.items.filter(status=ItemStatus.SKIPPED, position__lt=item.position).first()
    if passed:
        night.items.filter(position__gte=passed.position).update(position=F("position") + 1)
        item.position = passed.position
    item.status = ItemStatus.CURRENT
    item.save()
    night.phase, night.next_at = TournamentPhase.RUNNING, None
    night.started_at = night.started_at or timezone.now()
    save_night(night, lists=True)


@every(seconds=1)
def score_items() -> None:
    """A ruling after the end scores an item again."""
    over = Item.objects.filter(tournament__phase__in=OVER)
    stale = over.exclude(scored_revision=F("tournament__revision"))
    for item_id, night_code, code in list(stale.values_list("id", "night", "tournament")):
        view = current_view(code)
        results = msgspec.to_builtins(results_of(view))
        with transaction.atomic():
            night, item = lock_night(night_code), Item.objects.get(id=item_id)
            if view.tournament.phase in OVER and view.tournament.revision > item.scored_revision:
                if item.status == ItemStatus.CURRENT:
                    _note_who_rests(night, view)
                item.status, item.results = ItemStatus.DONE, results
                item.winning_teams = winning_teams(view)
                item.scored_revision = view.tournament.revision
                item.save()
                go_on(night)


@every(seconds=1, is_deadline=True)
def end_breaks() -> None:
    due = Night.objects.filter(next_at__lte=timezone.now())
    for code in list(due.values_list("code", flat=True)):
        try:
            with transaction.atomic():
                if night := due.select_for_update().filter(code=code).first():
                    start_next(night)
        except Refusal:  # Too few are here, or the game has been uninstalled.
            with transaction.atomic():
                night = lock_night(code)
                if night.next_at:
                    night.phase = TournamentPhase.PAUSED
                    go_on(night)


@every(seconds=1, is_deadline=True)
def end_raid_podiums() -> None:
    """In a night that is paused, the podium stays up."""
    due = Item.objects.filter(next_at__lte=timezone.now(), night__phase=TournamentPhase.RUNNING)
    for item_id, code in list(due.values_list("id", "night")):
        with transaction.atomic():
            night, item = lock_night(code), due.filter(id=item_id).first()
            if item and isinstance(plan := item.plan, RaidPlan):
                if item.rounds_begun < len(plan.rounds) and plan.game in games():
                    raids.start_round(night, item, plan)
                    item.save()
                else:
                    raids.end_current(night)
                go_on(night)


@after_outage("tournaments")
def lengthen_breaks(lost: timedelta) -> None:
    for night in Night.objects.exclude(next_at=None).select_for_update().order_by("code"):
        night.next_at = night.next_at and night.next_at + lost
        save_night(night)


def _start_tournament(night: Night, plan: TournamentPlan) -> Tournament:
    controls = {"chat": night.chat, "names": night.names, "has_cheers": night.has_cheers}
    tournament = creation.create(night.gm_id, plan.settings, night=night.code, **controls)
    entries.admit(tournament, _entrants_for(night, plan))
    phases.change_phase(tournament, TournamentPhase.RUNNING, actor=None, ratings={})
    return tournament


def _entrants_for(night: Night, plan: TournamentPlan) -> list[Entrant]:
    """Seeds go by the table. An open arena takes those who rest too, so that they can come back."""
    board = read_night(night)
    places = {standing.player_id: standing.place for standing in board.table}
    takes_resting = plan.settings.is_arena and not plan.top
    people = [who for who in board.people if takes_resting or not who.is_resting]
    people.sort(key=lambda who: places.get(who.player_id, len(places) + 1))
    return [
        Entrant(player_id=who.player_id, status=EntrantStatus.JOINED, is_resting=who.is_resting)
        for who in people[: plan.top or None]
    ]


def _note_who_rests(night: Night, view: TournamentView) -> None:
    """Someone who seems to have gone home must not hold up the next item."""
    tournament = view.tournament
    if tournament.settings.is_arena:
        entered = tournament.entrants.values("player_id")
        for is_resting in (True, False):
            alike = night.attendees.filter(player_id__in=entered.filter(is_resting=is_resting))
            alike.update(is_resting=is_resting)
        return
    no_shows = tournament.log_entries.filter(act=LogAction.NO_SHOW).order_by("id")
    last_played = {
        who: match.finished_at
        for series in view.all_series()
        for match in series.matches
        for who in series.entrant_ids
    }
    for entrant_id, player_id, at in no_shows.values_list("entrant", "entrant__player_id", "at"):
        if player_id and last_played.get(entrant_id, at) <= at:
            night.attendees.filter(player_id=player_id, answered_at__lt=at).update(is_resting=True)
