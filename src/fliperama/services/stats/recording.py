"""Records each result once, and files it under each of its players."""

import msgspec

from fliperama.bus import consumes
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchFinished, MatchInfo, MatchKind, Occupant
from fliperama.contracts.stats import ai_opponent_id, type_of, verdict_of
from fliperama.services.stats import careers, merging
from fliperama.services.stats.models import Appearance, Forgotten, Meeting, MergedGuest, Record


@consumes(MatchFinished, "stats")
def record_match(event: MatchFinished) -> None:
    """A second delivery finds the record there, whichever envelope it comes in."""
    fixture, outcome = event.fixture, event.outcome
    was_contested = fixture.kind is MatchKind.ONLINE and outcome.duration_ms > 0
    if outcome.result is None and not was_contested:
        return
    match = MatchInfo(fixture, outcome, outcome.substitutions)
    players = {who.player_id for _, who in _seated(match) if who.player_id}
    players -= {gone.player_id for gone in Forgotten.objects.filter(player_id__in=players)}
    if not players and not fixture.tournament:
        return
    owners = MergedGuest.locked_accounts_of(players)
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
        for guest_id, player_id in sorted(owners.items()):
            merging.move_results(guest_id, player_id)


def _file(appearance: Appearance, match: MatchInfo) -> None:
    fixture, me = match.fixture, appearance.player_id
    appearance.finished_at = appearance.record.finished_at
    appearance.game, appearance.tournament = fixture.game, fixture.tournament
    appearance.type, appearance.verdict = type_of(fixture), verdict_of(match, me)
    mode, seated = find_game(fixture.game).mode(fixture.mode), _seated(match)
    appearance.is_assisted = mode.is_assisted(fixture.options)
    appearance.save()
    mine = {mode.teams[seat] for seat, who in seated if who.player_id == me}
    opponents = [who for seat, who in seated if mode.teams[seat] not in mine]
    Meeting.objects.bulk_create(
        Meeting(
            appearance=appearance,
            player_id=me,
            opponent_id=other,
            finished_at=appearance.finished_at,
        )
        for other in {who.player_id or ai_opponent_id(str(who.bot_level)) for who in opponents}
    )


def _seated(match: MatchInfo) -> list[tuple[int, Occupant]]:
    """Everyone who played, with their seat. At a party, the browser's owner only lends it."""
    seats = [
        *enumerate(match.fixture.occupants),
        *((s.seat, s.occupant) for s in match.substitutions),
    ]
    return [] if match.fixture.nicknames else seats
