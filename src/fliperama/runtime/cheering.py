"""Whether a match's spectators may cheer, which both its page and its host need to know."""

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.controls import AllowsCheers


def may_cheer(fixture: Fixture) -> bool:
    """An outage must not lift a GM's rule, so there is no cheering during one."""
    try:
        return find_game(fixture.game).has_cheers and (
            not fixture.tournament or bus.ask(AllowsCheers(fixture.tournament))
        )
    except Refusal:
        return False
