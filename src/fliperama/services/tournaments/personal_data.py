"""What becomes of a player's entries when they ask for their data, or are banned or deleted."""

from typing import Any

from django.db.models import F

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import PlayerBanned, PlayerDeleted
from fliperama.contracts.tournaments.queries import ExportTournamentData
from fliperama.services.tournaments import entries, transactions
from fliperama.services.tournaments.models import (
    UNDER_WAY,
    Attendee,
    Entrant,
    Follower,
    Night,
    Season,
    Tournament,
)
from fliperama.services.tournaments.views.cache import current_view


@consumes(PlayerBanned, "tournaments")
@consumes(PlayerDeleted, "tournaments")
def forget(event: PlayerDeleted | PlayerBanned) -> None:
    """Remove the player. A started bracket keeps their entry, under an id that names nobody."""
    for tournament in transactions.lock_those_of(event.player_id):
        tournament.followers.filter(player_id=event.player_id).delete()
        entrant = tournament.entrants.filter(player_id=event.player_id).first()
        is_unstarted = tournament.started_at is None
        if entrant and is_unstarted:
            entrant.delete()
        elif entrant and tournament.phase in UNDER_WAY:
            entries.retire(tournament, entrant, actor=None)
        transactions.push_change(tournament, lists=is_unstarted)


@handles(ExportTournamentData)
def export(request: ExportTournamentData) -> dict[str, Any]:
    player_id = request.actor.player_id
    entered = Entrant.objects.filter(player_id=player_id)
    followed = Follower.objects.filter(player_id=player_id)
    attended = Attendee.objects.filter(player_id=player_id)
    managed = Tournament.objects.filter(gm_id=player_id)
    return {
        "run": list(managed.values("code", "phase", settings=F("settings_json"))),
        "entered": [_entry(entrant) for entrant in entered.select_related("tournament")],
        "followed": list(followed.values_list("tournament", flat=True)),
        "nights_run": list(Night.objects.filter(gm_id=player_id).values("code", "name", "phase")),
        "nights_attended": list(attended.values(code=F("night"), name=F("night__name"))),
        "seasons_run": list(Season.objects.filter(gm_id=player_id).values("id", "name")),
    }


def _entry(entrant: Entrant) -> dict[str, Any]:
    """Describe one entry. After the start, "joined" and "checked_in" are exported as "played"."""
    tournament = entrant.tournament
    standings = current_view(tournament.code).info.standings
    place = next((row.place for row in standings if row.entrant_id == entrant.id), None)
    return {
        "tournament": tournament.code,
        "name": tournament.settings.name,
        "phase": tournament.phase,
        "status": "played" if place and not entrant.is_gone else entrant.status,
        "place": place,
    }
