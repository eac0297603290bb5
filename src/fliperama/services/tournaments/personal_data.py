"""What becomes of a player's entries when they ask for their data, or are banned or deleted."""

from typing import Any

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import PlayerBanned, PlayerDeleted
from fliperama.contracts.tournaments import ExportTournamentData, GetTournament
from fliperama.services.tournaments import entries, queries, transactions
from fliperama.services.tournaments.models import (
    UNDER_WAY,
    Entrant,
    Follower,
    Tournament,
)


@consumes(PlayerBanned, "tournaments")
@consumes(PlayerDeleted, "tournaments")
def forget(event: PlayerDeleted | PlayerBanned) -> None:
    """A bracket keeps its place, under an id that names nobody."""
    Follower.objects.filter(player_id=event.player_id).delete()
    entered = Entrant.objects.filter(player_id=event.player_id)
    codes = sorted(entered.values_list("tournament", flat=True))
    for tournament in [transactions.lock(code) for code in codes]:  # All before anybody is called.
        if tournament.started_at is None:
            entered.filter(tournament=tournament).delete()
            transactions.announce(tournament, lists=True)
        elif tournament.phase in UNDER_WAY:
            entries.retire(tournament, entered.get(tournament=tournament), actor=None)


@handles(ExportTournamentData)
def export(request: ExportTournamentData) -> dict[str, Any]:
    player_id = request.actor.player_id
    entered = Entrant.objects.filter(player_id=player_id)
    followed = Follower.objects.filter(player_id=player_id)
    return {
        "run": list(Tournament.objects.filter(gm_id=player_id).values("code", "settings", "phase")),
        "entered": [_entry(entrant) for entrant in entered.select_related("tournament")],
        "followed": list(followed.values_list("tournament", flat=True)),
    }


def _entry(entrant: Entrant) -> dict[str, Any]:
    """After the start, having joined or checked in is no longer worth a word."""
    tournament = entrant.tournament
    standings = queries.get_tournament(GetTournament(None, tournament.code)).standings
    place = next((row.place for row in standings if row.entrant_id == entrant.id), None)
    return {
        "tournament": tournament.code,
        "name": tournament.plan.name,
        "phase": tournament.phase,
        "status": "played" if place and not entrant.is_gone else entrant.status,
        "place": place,
    }
