"""Stores each finished match once, with a participation for each of its players."""

import msgspec

from fliperama.bus import consumes
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchFinished, MatchInfo, MatchKind, Occupant
from fliperama.contracts.stats import ai_opponent_id, result_of, type_of
from fliperama.services.stats import careers, merging
from fliperama.services.stats.models import (
    DeletedPlayer,
    MatchOpponent,
    MergedGuest,
    Participation,
    RecordedMatch,
)


@consumes(MatchFinished, "stats")
def record_match(event: MatchFinished) -> None:
    """Store the match. A second delivery, even as a new event, finds it there and adds nothing."""
    fixture, outcome = event.fixture, event.outcome
    was_contested = fixture.kind is MatchKind.ONLINE and outcome.duration_ms > 0
    if outcome.result is None and not was_contested:
        return
    match = MatchInfo(fixture, outcome, outcome.substitutions)
    players = {who.player_id for _, who in _seated(match) if who.player_id}
    players -= {gone.player_id for gone in DeletedPlayer.objects.filter(player_id__in=players)}
    if not players and not fixture.tournament:
        return
    owners = MergedGuest.locked_accounts_of(players)
    recorded, is_new = RecordedMatch.objects.get_or_create(
        match_id=fixture.match_id,
        defaults={
            "fixture": msgspec.to_builtins(fixture),
            "outcome": msgspec.to_builtins(outcome),
            "game": fixture.game,
            "finished_at": outcome.finished_at,
        },
    )
    if is_new:
        for player_id in sorted(players):
            _save_participation(Participation(match=recorded, player_id=player_id), match)
            careers.record_progress(match, player_id)
        for guest_id, player_id in sorted(owners.items()):
            merging.move_results(guest_id, player_id)


def _save_participation(row: Participation, match: MatchInfo) -> None:
    fixture, me = match.fixture, row.player_id
    row.finished_at = row.match.finished_at
    row.game, row.tournament = fixture.game, fixture.tournament
    row.type, row.result = type_of(fixture), result_of(match, me)
    mode = find_game(fixture.game).mode(fixture.mode)
    row.is_assisted = mode.is_assisted(fixture.options)
    row.save()
    if fixture.raid:  # Everyone is on one side.
        return
    seated = _seated(match)
    mine = {mode.teams[seat] for seat, who in seated if who.player_id == me}
    opponents = [who for seat, who in seated if mode.teams[seat] not in mine]
    ids = {who.player_id or ai_opponent_id(str(who.bot_level)) for who in opponents}
    MatchOpponent.objects.bulk_create(
        MatchOpponent(participation=row, player_id=me, opponent_id=who, finished_at=row.finished_at)
        for who in ids
    )


def _seated(match: MatchInfo) -> list[tuple[int, Occupant]]:
    """Return everyone who played, with their seat.

    At a party nobody: the GM only lends a browser.
    """
    if match.fixture.raid and match.outcome:
        return [
            each for each in enumerate(match.fixture.occupants) if each[0] not in match.outcome.gone
        ]
    substitutes = [(change.seat, change.occupant) for change in match.substitutions]
    return [] if match.fixture.nicknames else [*enumerate(match.fixture.occupants), *substitutes]
