"""Asks `matches` for a series' next match."""

import secrets
from collections.abc import Mapping
from uuid import UUID, uuid4

from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import SEEDS
from fliperama.contracts.matches import Fixture, MatchKind, MatchRequested, Occupant
from fliperama.contracts.tournaments.settings import TournamentSettings
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow


def request_match(
    tournament: Tournament,
    row: SeriesRow,
    pair: list[EntrantRow],
    bot_numbers: Mapping[int, int],
    keyboard: UUID | None = None,
) -> None:
    """Request the match, and make the row wait for it.

    `bot_numbers` has the number of each AI in the pair, by entrant id. At a party, `keyboard` is
    the player whose browser will have the seats.
    """
    settings = tournament.settings
    duel = find_game(settings.game).duel
    fixture = Fixture(
        match_id=uuid4(),
        game=settings.game,
        mode=duel.id,
        options=settings.options,
        kind=MatchKind.ONLINE,
        occupants=tuple(_occupant(who, bot_numbers, keyboard) for who in pair),
        is_public=True,
        is_rated=settings.is_rated and all(who.player_id for who in pair),
        tournament=tournament.code,
        material=settings.material,
    )
    if keyboard:
        kind = MatchKind.LOCAL if all(who.nickname for who in pair) else MatchKind.AI
        nicknames = tuple(who.nickname for who in pair)
        fixture = replace(fixture, kind=kind, nicknames=nicknames, is_public=False)
    if (turn := turn_of(settings, row, pair)) is not None:
        fixture = replace(
            fixture,
            mode=duel.in_turns,
            kind=MatchKind.SOLO,
            occupants=fixture.occupants[:1],
            nicknames=(pair[turn].nickname,),
            seed=row.first_turn.seed if row.first_turn else secrets.randbelow(SEEDS),
        )
    bus.publish(MatchRequested(fixture))
    row.match_id, row.deadline = fixture.match_id, None


def turn_of(settings: TournamentSettings, row: SeriesRow, pair: list[EntrantRow]) -> int | None:
    """Return the side that plays next, if two take turns at one keyboard. Otherwise None."""
    is_at_one_keyboard = bool(pair) and all(who.nickname for who in pair)
    if not is_at_one_keyboard or find_game(settings.game).duel.shares_screen:
        return None
    return 1 if row.first_turn else 0


def _occupant(
    entrant: EntrantRow, bot_numbers: Mapping[int, int], keyboard: UUID | None
) -> Occupant:
    if entrant.bot_level:
        return Occupant(bot_level=entrant.bot_level, bot_number=bot_numbers[entrant.id])
    return Occupant(entrant.player_id or keyboard)
