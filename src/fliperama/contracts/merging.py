"""Replaces merged guests with their accounts in the description of a match."""

from collections.abc import Mapping
from uuid import UUID

from msgspec.structs import replace

from fliperama.contracts.matches import MatchInfo, Occupant, Substitution

AccountsByGuest = Mapping[UUID, UUID]
"""The account of each merged guest, by the guest's id."""


def players_in(match: MatchInfo) -> list[UUID]:
    occupants = [*match.fixture.occupants, *(change.occupant for change in match.substitutions)]
    return [who.player_id for who in occupants if who.player_id]


def guests_to_replace(match: MatchInfo, accounts: AccountsByGuest) -> AccountsByGuest:
    """A guest who played in the same match as their account keeps their seat in it."""
    players, replaced = players_in(match), dict[UUID, UUID]()
    for player_id in players:
        account_id = accounts.get(player_id)
        if account_id and account_id not in players and account_id not in replaced.values():
            replaced[player_id] = account_id
    return replaced


def with_accounts(match: MatchInfo, accounts: AccountsByGuest) -> MatchInfo:
    replaced = guests_to_replace(match, accounts)
    if not replaced:
        return match

    def occupant(who: Occupant) -> Occupant:
        account_id = replaced.get(who.player_id) if who.player_id else None
        return replace(who, player_id=account_id) if account_id else who

    def changes(substitutions: tuple[Substitution, ...]) -> tuple[Substitution, ...]:
        return tuple(replace(each, occupant=occupant(each.occupant)) for each in substitutions)

    outcome = match.outcome
    return replace(
        match,
        fixture=replace(match.fixture, occupants=tuple(map(occupant, match.fixture.occupants))),
        outcome=outcome and replace(outcome, substitutions=changes(outcome.substitutions)),
        substitutions=changes(match.substitutions),
    )
