"""Gives a merged guest's entries to their account, which has at most one in a tournament."""

from uuid import UUID

from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.tournaments.state import EntrantStatus
from fliperama.services.tournaments import entries, transactions
from fliperama.services.tournaments.models import (
    PLACED,
    REMOVED,
    UNDER_WAY,
    Entrant,
    Follower,
    LogEntry,
    Tournament,
)

ENTRY_RANKS: dict[str, int] = {
    EntrantStatus.INVITED: 1,
    EntrantStatus.JOINED: 2,
    EntrantStatus.CHECKED_IN: 3,
}
"""Before the start, of a guest's entry and their account's, the higher ranked one is kept."""


@consumes(GuestLoggedIn, "tournaments")
def merge_guest(event: GuestLoggedIn) -> None:
    guest_id, player_id = event.guest_id, event.player_id
    if guest_id == player_id:
        return
    entered = Entrant.objects.filter(player_id=guest_id)
    followed = Follower.objects.filter(player_id=guest_id)
    for tournament in transactions.lock_those_of(guest_id):
        if guest := entered.filter(tournament=tournament).first():
            _move_entry(tournament, guest, player_id)
        transactions.push_change(tournament, lists=guest is not None)
    already_followed = Follower.objects.filter(player_id=player_id).values("tournament")
    followed.exclude(tournament__in=already_followed).update(player_id=player_id)
    followed.delete()
    LogEntry.objects.filter(actor_id=guest_id).update(actor_id=player_id)


def _move_entry(tournament: Tournament, guest: Entrant, player_id: UUID) -> None:
    account = tournament.entrants.filter(player_id=player_id).first()
    if account is None:
        _reassign(guest, player_id)
    elif tournament.started_at is None or guest.status not in PLACED:
        is_further = ENTRY_RANKS.get(guest.status, 0) > ENTRY_RANKS.get(account.status, 0)
        if is_further and account.status != REMOVED and tournament.started_at is None:
            account.delete()
            _reassign(guest, player_id)
        else:
            guest.delete()
    elif account.status not in (*PLACED, REMOVED):
        account.delete()
        _reassign(guest, player_id)
    elif tournament.phase in UNDER_WAY and _is_still_in(guest):
        if _is_still_in(account) or account.status in (EntrantStatus.DISQUALIFIED, REMOVED):
            entries.retire(tournament, guest, actor=None)
        else:  # The bracket needs both rows, so the one that is out takes the guest's id.
            guest_id = guest.player_id
            _reassign(account, None)
            _reassign(guest, player_id)
            _reassign(account, guest_id)


def _is_still_in(entrant: Entrant) -> bool:
    return entrant.status in PLACED and not (entrant.is_gone or entrant.is_out)


def _reassign(entrant: Entrant, player_id: UUID | None) -> None:
    entrant.player_id = player_id
    entrant.save(update_fields=["player_id"])
