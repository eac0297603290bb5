"""What becomes of a player's entries when they ask for their data, or are banned or deleted."""

from typing import Any

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import PlayerBanned, PlayerDeleted
from fliperama.contracts.tournaments import ExportTournamentData
from fliperama.services.tournaments import changes, entries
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
    for tournament in [changes.lock(code) for code in codes]:  # All before anybody is called.
        if tournament.started_at is None:
            entered.filter(tournament=tournament).delete()
            changes.announce(tournament, lists=True)
        elif tournament.phase in UNDER_WAY:
            entries.retire(tournament, entered.get(tournament=tournament), actor=None)


@handles(ExportTournamentData)
def export(request: ExportTournamentData) -> dict[str, Any]:
    player_id = request.actor.player_id
    followed = Follower.objects.filter(player_id=player_id)
    return {
        "run": list(Tournament.objects.filter(gm_id=player_id).values("code", "settings", "phase")),
        "entered": list(Entrant.objects.filter(player_id=player_id).values("tournament", "status")),
        "followed": list(followed.values_list("tournament", flat=True)),
    }
