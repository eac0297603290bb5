"""A started tournament, loaded for one change."""

from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.running.arena import RunningArena
from fliperama.services.tournaments.running.base import RunningTournament
from fliperama.services.tournaments.running.bracket import RunningBracket


def load_running(tournament: Tournament) -> RunningTournament:
    return RunningArena(tournament) if tournament.settings.is_arena else RunningBracket(tournament)
