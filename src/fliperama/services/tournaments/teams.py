"""Puts an arena's entrants in its teams."""

from collections import Counter

from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.tournaments import rows, snapshots, transactions
from fliperama.services.tournaments.models import PLACED, Entrant, Tournament
from fliperama.services.tournaments.rows import EntrantRow


def assign(tournament: Tournament, newcomers: list[Entrant]) -> None:
    """Each newcomer who has not chosen a team goes to the smallest."""
    if teams := range(len(tournament.settings.teams)):
        sizes = Counter(who.team for who in rows.placed(tournament))
        for entrant in (who for who in newcomers if who.status in PLACED):
            if entrant.team is None:
                entrant.team = min(teams, key=sizes.__getitem__)
            sizes[entrant.team] += 1


def move(tournament: Tournament, entrant: EntrantRow, team: int | None) -> None:
    """Refuses someone who has been paired, since they would take their points with them."""
    if entrant.id in snapshots.load(tournament, snapshots.latest(tournament.code)).records:
        raise Refusal(Reason.ALREADY_STARTED)
    Entrant.objects.filter(id=entrant.id).update(team=team)
    transactions.push_change(tournament)


def deal(entrants: list[EntrantRow], team_count: int) -> None:
    """Share the entrants out afresh, after the number of teams has changed."""
    Entrant.objects.filter(id__in=[who.id for who in entrants]).update(team=None)
    for team in range(team_count):
        Entrant.objects.filter(id__in=[who.id for who in entrants[team::team_count]]).update(
            team=team
        )
