"""Asks `matches` for a series' next match, or for a warm-up."""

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

ARENA_ARRIVAL_S = 10
"""An arena's match waits this long for a player whose page has not opened it."""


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
    fixture = replace(
        _duel(
            tournament, MatchKind.ONLINE, [_occupant(who, bot_numbers, keyboard) for who in pair]
        ),
        is_public=True,
        is_rated=settings.is_rated and all(who.player_id for who in pair),
        connect_within_s=ARENA_ARRIVAL_S if settings.is_arena else None,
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


def request_warm_up(tournament: Tournament, who: EntrantRow, is_winning: bool) -> UUID | None:
    """Returns the match's id, or None if the game has no AI. A winner gets a stronger one."""
    if not (levels := list(find_game(tournament.settings.game).bot_levels)):
        return None
    ai = Occupant(bot_level=levels[len(levels) // 2 if is_winning else 0])
    fixture = _duel(tournament, MatchKind.AI, [Occupant(who.player_id), ai])
    bus.publish(MatchRequested(fixture))
    return fixture.match_id


def turn_of(settings: TournamentSettings, row: SeriesRow, pair: list[EntrantRow]) -> int | None:
    """Return the side that plays next, if two take turns at one keyboard. Otherwise None."""
    is_at_one_keyboard = bool(pair) and all(who.nickname for who in pair)
    if not is_at_one_keyboard or find_game(settings.game).duel.shares_screen:
        return None
    return 1 if row.first_turn else 0


def _duel(tournament: Tournament, kind: MatchKind, occupants: list[Occupant]) -> Fixture:
    settings = tournament.settings
    return Fixture(
        match_id=uuid4(),
        game=settings.game,
        mode=find_game(settings.game).duel.id,
        options=settings.options,
        kind=kind,
        occupants=tuple(occupants),
        tournament=tournament.code,
        material=settings.material,
    )


def _occupant(
    entrant: EntrantRow, bot_numbers: Mapping[int, int], keyboard: UUID | None
) -> Occupant:
    if entrant.bot_level:
        return Occupant(bot_level=entrant.bot_level, bot_number=bot_numbers[entrant.id])
    return Occupant(entrant.player_id or keyboard)
