"""Gives a merged guest's history, progress and marks to their account."""

from uuid import UUID

import msgspec

from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.catalogue import games
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.merging import players_in, with_accounts
from fliperama.services.stats import boards, careers
from fliperama.services.stats.models import Forgotten, Mark, Meeting, MergedGuest, Record, Standing


@consumes(GuestLoggedIn, "stats")
def merge_guest(event: GuestLoggedIn) -> None:
    if event.guest_id != event.player_id:
        MergedGuest.add(event.guest_id, event.player_id)
        move_results(event.guest_id, event.player_id)


def move_results(guest_id: UUID, player_id: UUID) -> None:
    """It runs again for each of the guest's results that arrives after the merge."""
    if Forgotten.objects.filter(player_id=player_id).exists():
        return
    records = Record.objects.filter(appearance__player_id=guest_id).defer("study")
    # Only a game can add two players' progress up, and it does so one play at a time.
    in_both = set(Standing.objects.filter(player_id=player_id).values_list("game", flat=True))
    for record in records.select_for_update(of=["self"]).order_by("finished_at"):
        _settle_unrated(record)
        match = _move_record(record, guest_id, player_id)
        if match and record.game in in_both and record.game in games():
            careers.record_progress(match, player_id)
    standings = Standing.objects.filter(player_id=guest_id)
    standings.exclude(game__in=in_both).update(player_id=player_id)
    standings.delete()
    _move_marks(guest_id, player_id)


def _settle_unrated(record: Record) -> None:
    """A guest played it. Settled after the move, it would pass for a match between accounts."""
    if not record.is_settled:
        record.is_settled = True
        record.save(update_fields=["is_settled"])
        for appearance in record.appearance_set.all() if record.game in games() else ():
            boards.enter(record, record.info(), appearance.player_id)


def _move_record(record: Record, guest_id: UUID, player_id: UUID) -> MatchInfo | None:
    """Returns the match as it now is, or None if the account had a seat in it already."""
    appearance = record.appearance_set.filter(player_id=guest_id)
    meetings = Meeting.objects.filter(appearance__record=record)
    if player_id in players_in(record.info()):
        appearance.delete()
        meetings.filter(player_id=player_id, opponent_id=guest_id).delete()
        return None
    match = with_accounts(record.info(), {guest_id: player_id})
    record.fixture, record.outcome = map(msgspec.to_builtins, (match.fixture, match.outcome))
    record.save(update_fields=["fixture", "outcome"])
    appearance.update(player_id=player_id)
    meetings.filter(player_id=guest_id).update(player_id=player_id)
    meetings.filter(opponent_id=guest_id).update(opponent_id=player_id)
    return match


def _move_marks(guest_id: UUID, player_id: UUID) -> None:
    """On each board the better mark stays, or the earlier of two that are equal."""
    for mark in Mark.objects.filter(player_id=guest_id):
        both = Mark.objects.filter(
            player_id__in=(guest_id, player_id), game=mark.game, board=mark.board
        )
        best = both.select_for_update().order_by("-merit", "set_at")[0]
        both.exclude(id=best.id).delete()
        both.update(player_id=player_id)
