"""Puts an account in the place of a guest who has been merged into it."""

from collections.abc import Mapping
from uuid import UUID

from msgspec.structs import replace

from fliperama.contracts.matches import MatchInfo, Occupant, Substitution

AccountsByGuest = Mapping[UUID, UUID]
"""The account of each merged guest, by the guest's id."""


def players_in(match: MatchInfo) -> list[UUID]:
    occupants = [*match.fixture.occupants, *(change.occupant for change in match.substitutions)]
    return [who.player_id for who in occupants if who.player_id]


def guests_to_replace(match: MatchInfo, owners: AccountsByGuest) -> AccountsByGuest:
    """A guest who played in the same match as their account keeps their seat in it."""
    players, chosen = players_in(match), dict[UUID, UUID]()
    for player_id in players:
        owner_id = owners.get(player_id)
        if owner_id and owner_id not in players and owner_id not in chosen.values():
            chosen[player_id] = owner_id
    return chosen


def with_accounts(match: MatchInfo, owners: AccountsByGuest) -> MatchInfo:
    chosen = guests_to_replace(match, owners)
    if not chosen:
        return match

    def occupant(who: Occupant) -> Occupant:
        owner_id = chosen.get(who.player_id) if who.player_id else None
        return replace(who, player_id=owner_id) if owner_id else who

    def changes(substitutions: tuple[Substitution, ...]) -> tuple[Substitution, ...]:
        return tuple(replace(each, occupant=occupant(each.occupant)) for each in substitutions)

    outcome = match.outcome
    return replace(
        match,
        fixture=replace(match.fixture, occupants=tuple(map(occupant, match.fixture.occupants))),
        outcome=outcome and replace(outcome, substitutions=changes(outcome.substitutions)),
        substitutions=changes(match.substitutions),
    )
