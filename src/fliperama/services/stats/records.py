"""Records each result once, and files it under each of its players."""

from uuid import UUID

import msgspec

from fliperama.bus import consumes
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Kind, MatchFinished, MatchInfo
from fliperama.contracts.stats import type_of, verdict_of
from fliperama.services.stats import careers
from fliperama.services.stats.models import Appearance, Forgotten, Meeting, Record


@consumes(MatchFinished, "stats")
def record_match(event: MatchFinished) -> None:
    """A second delivery finds the record there, whichever envelope it comes in."""
    fixture, outcome = event.fixture, event.outcome
    was_contested = fixture.kind is Kind.ONLINE and outcome.duration_ms > 0
    if outcome.result is None and not was_contested:
        return
    match = MatchInfo(fixture, outcome, outcome.substitutions)
    players = {player_id for player_id, _ in _seated(match)}
    players -= {gone.player_id for gone in Forgotten.objects.filter(player_id__in=players)}
    if not players and not fixture.tournament:
        return
    record, is_new = Record.objects.get_or_create(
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
            _file(Appearance(record=record, player_id=player_id), match)
            careers.record_progress(match, player_id)


def _file(appearance: Appearance, match: MatchInfo) -> None:
    fixture, me = match.fixture, appearance.player_id
    appearance.finished_at = appearance.record.finished_at
    appearance.game, appearance.tournament = fixture.game, fixture.tournament
    appearance.type, appearance.verdict = type_of(fixture), verdict_of(match, me)
    appearance.save()
    teams, seated = find_game(fixture.game).mode(fixture.mode).teams, _seated(match)
    mine = {teams[seat] for player_id, seat in seated if player_id == me}
    Meeting.objects.bulk_create(
        Meeting(
            appearance=appearance,
            player_id=me,
            opponent_id=other,
            finished_at=appearance.finished_at,
        )
        for other in {player_id for player_id, seat in seated if teams[seat] not in mine}
    )


def _seated(match: MatchInfo) -> list[tuple[UUID, int]]:
    """Everyone who played, with their seat. At a party, the browser's owner only lends it."""
    seats = [
        *enumerate(match.fixture.occupants),
        *((s.seat, s.occupant) for s in match.substitutions),
    ]
    if match.fixture.nicknames:
        return []
    return [(who.player_id, seat) for seat, who in seats if who.player_id]
