"""Joining a night, resting from it, and being removed from it."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import GuestLoggedIn, PlayerBanned, PlayerDeleted, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.tournaments.gm_requests import Disqualify
from fliperama.contracts.tournaments.nights import (
    MAX_PEOPLE,
    JoinNight,
    RemoveFromNight,
    RestFromNight,
)
from fliperama.contracts.tournaments.state import EntrantStatus
from fliperama.runtime.bot_rules import require_known
from fliperama.services.tournaments import arenas, entries, rows, rulings, transactions
from fliperama.services.tournaments.models import PLACED, Attendee, Entrant, Item, Night, Tournament
from fliperama.services.tournaments.nights import raids
from fliperama.services.tournaments.nights.transactions import (
    lock_current,
    lock_night,
    lock_night_as_gm,
    save_night,
    unfinished,
)


@handles(JoinNight)
def join_night(request: JoinNight) -> None:
    request.actor.require(Role.PLAYER)
    if request.actor.is_bot:
        _require_known_rules(request.code, request.actor.player_id)
    _join(request)


@transaction.atomic
def _join(request: JoinNight) -> None:
    night, player_id = unfinished(lock_night(request.code)), request.actor.player_id
    attendee = night.attendees.filter(player_id=player_id).first()
    if attendee and attendee.is_removed:
        raise Refusal(Reason.REMOVED_FROM_EVENT)
    if attendee is None and night.is_locked:
        raise Refusal(Reason.EVENT_LOCKED)
    if attendee is None and night.attendees.filter(is_removed=False).count() >= MAX_PEOPLE:
        raise Refusal(Reason.TOURNAMENT_FULL)
    is_new = attendee is None
    attendee = attendee or Attendee(night=night, player_id=player_id)
    attendee.is_resting, attendee.answered_at = False, timezone.now()
    attendee.save()
    if tournament := lock_current(night):
        _enter(tournament, player_id)
    save_night(night, lists=is_new)


@handles(RestFromNight)
@transaction.atomic
def rest(request: RestFromNight) -> None:
    night, player_id = unfinished(lock_night(request.code)), request.actor.player_id
    if not night.attendees.filter(player_id=player_id, is_removed=False).update(is_resting=True):
        raise Refusal(Reason.NOT_ENTERED)
    tournament = lock_current(night)
    if (
        tournament
        and tournament.settings.is_arena
        and (own := rows.entry_of(tournament, player_id))
    ):
        arenas.set_resting(tournament, own, True)
    save_night(night)


@handles(RemoveFromNight)
def remove_from_night(request: RemoveFromNight) -> None:
    request.actor.require(Role.GM)
    if not request.is_removed:
        _require_known_rules(request.code, request.player_id)
    _set_removed(request)


def _require_known_rules(code: str, player_id: UUID) -> None:
    items = Item.objects.filter(night=code.upper())
    require_known((name for item in items for name in item.plan.extensions), [player_id])


@transaction.atomic
def _set_removed(request: RemoveFromNight) -> None:
    night, player_id = lock_night_as_gm(request), request.player_id
    is_full = night.attendees.filter(is_removed=False).count() >= MAX_PEOPLE
    if is_full and not request.is_removed:
        raise Refusal(Reason.TOURNAMENT_FULL)
    if not night.attendees.filter(player_id=player_id).update(is_removed=request.is_removed):
        raise Refusal(Reason.NO_SUCH_ENTRANT)
    if request.is_removed:
        raids.put_out(night, player_id)
        tournament = lock_current(night)
        entrant = rows.entry_of(tournament, player_id) if tournament else None
        if tournament and entrant and entrant.status in PLACED:
            rulings.disqualify(Disqualify(request.actor, tournament.code, entrant.id))
        else:
            transactions.log_moderation(request, ModerationAction.REMOVED, player_id)
    save_night(night, lists=True)


@consumes(PlayerBanned, "tournaments.nights")
@consumes(PlayerDeleted, "tournaments.nights")
def forget(event: PlayerDeleted | PlayerBanned) -> None:
    """Their results stay in the table, as they do in each item."""
    for night in _lock_those_of(event.player_id):
        night.attendees.filter(player_id=event.player_id, is_removed=False).delete()
        save_night(night, lists=True)


@consumes(GuestLoggedIn, "tournaments.nights")
def merge_guest(event: GuestLoggedIn) -> None:
    """Items are scored again when an entry moves. In one that both played, each keeps their own."""
    for night in _lock_those_of(event.guest_id) if event.guest_id != event.player_id else ():
        guest = night.attendees.get(player_id=event.guest_id)
        if account := night.attendees.filter(player_id=event.player_id).first():
            guest.is_removed |= account.is_removed
            account.delete()
        guest.player_id = event.player_id
        guest.save()
        raids.move_scores(night, event.guest_id, event.player_id)
        if guest.is_removed:  # A result that stays the guest's must stay out of the table.
            night.attendees.create(player_id=event.guest_id, is_removed=True)
        save_night(night, lists=True)


def enter_those_left_out(night: Night, tournament: Tournament) -> None:
    """For an arena that has reopened: those who came in its overtime found no place."""
    here = night.attendees.filter(is_removed=False, is_resting=False)
    for attendee in here.exclude(player_id__in=tournament.entrants.values("player_id")):
        _enter(tournament, attendee.player_id)


def _enter(tournament: Tournament, player_id: UUID) -> None:
    """If the current item has no place for them, they play from the next."""
    if entrant := rows.entry_of(tournament, player_id):
        arenas.set_resting(tournament, entrant, False)
    elif not Item.objects.get(tournament=tournament).plan_json["top"]:
        with suppress(Refusal), transaction.atomic():
            entries.admit(tournament, [Entrant(player_id=player_id, status=EntrantStatus.JOINED)])


def _lock_those_of(player_id: UUID) -> list[Night]:
    codes = Attendee.objects.filter(player_id=player_id).values_list("night", flat=True)
    return [lock_night(code) for code in sorted(codes)]
