"""Gives a merged guest's history, progress and personal bests to their account."""

from uuid import UUID

import msgspec

from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.catalogue import games
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.merging import players_in, with_accounts
from fliperama.services.stats import boards, careers
from fliperama.services.stats.models import (
    CareerProgress,
    DeletedPlayer,
    MatchOpponent,
    MergedGuest,
    PersonalBest,
    RecordedMatch,
)


@consumes(GuestLoggedIn, "stats")
def merge_guest(event: GuestLoggedIn) -> None:
    if event.guest_id != event.player_id:
        MergedGuest.add(event.guest_id, event.player_id)
        move_results(event.guest_id, event.player_id)


def move_results(guest_id: UUID, player_id: UUID) -> None:
    """Move the guest's rows. This runs again for each result that arrives after the merge."""
    if DeletedPlayer.objects.filter(player_id=player_id).exists():
        return
    matches = RecordedMatch.objects.filter(participation__player_id=guest_id).defer("study")
    # Only a game can add two players' progress up, and it does so one play at a time.
    in_both = set(CareerProgress.objects.filter(player_id=player_id).values_list("game", flat=True))
    for recorded in matches.select_for_update(of=["self"]).order_by("finished_at"):
        _settle_unrated(recorded)
        match = _move_match(recorded, guest_id, player_id)
        if match and recorded.game in in_both and recorded.game in games():
            careers.record_progress(match, player_id)
    stored = CareerProgress.objects.filter(player_id=guest_id)
    stored.exclude(game__in=in_both).update(player_id=player_id)
    stored.delete()
    _move_bests(guest_id, player_id)


def _settle_unrated(recorded: RecordedMatch) -> None:
    """Settle a guest's match before moving it, or it would be rated as one between accounts."""
    if not recorded.is_settled:
        recorded.is_settled = True
        recorded.save(update_fields=["is_settled"])
        for participation in recorded.participation_set.all() if recorded.game in games() else ():
            boards.update_bests(recorded, recorded.info(), participation.player_id)


def _move_match(recorded: RecordedMatch, guest_id: UUID, player_id: UUID) -> MatchInfo | None:
    """Returns the match as it now is, or None if the account had a seat in it already."""
    participation = recorded.participation_set.filter(player_id=guest_id)
    opponents = MatchOpponent.objects.filter(participation__match=recorded)
    if player_id in players_in(recorded.info()):
        participation.delete()
        opponents.filter(player_id=player_id, opponent_id=guest_id).delete()
        return None
    match = with_accounts(recorded.info(), {guest_id: player_id})
    recorded.fixture, recorded.outcome = map(msgspec.to_builtins, (match.fixture, match.outcome))
    recorded.save(update_fields=["fixture", "outcome"])
    participation.update(player_id=player_id)
    opponents.filter(player_id=guest_id).update(player_id=player_id)
    opponents.filter(opponent_id=guest_id).update(opponent_id=player_id)
    return match


def _move_bests(guest_id: UUID, player_id: UUID) -> None:
    """Keep the better of the two values on each board, or the earlier if they are equal."""
    for own in PersonalBest.objects.filter(player_id=guest_id):
        board = PersonalBest.objects.filter(game=own.game, board=own.board)
        both = board.filter(player_id__in=(guest_id, player_id))
        best = both.select_for_update().order_by("-merit", "set_at")[0]
        both.exclude(id=best.id).delete()
        both.update(player_id=player_id)
