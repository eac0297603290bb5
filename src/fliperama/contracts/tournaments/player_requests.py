"""What a player can ask to do in a tournament."""

from fliperama.contracts.tournaments import TournamentRequest


class JoinTournament(TournamentRequest[None], frozen=True):
    """Also accepts an invitation. Joining while check-in is open checks in.

    After the start it takes a latecomer's place, or brings someone back from their rest.
    """

    team: int | None = None
    """With None, the smallest team. A team can be changed until the entrant has been paired."""


class CheckIn(TournamentRequest[None], frozen=True):
    entrant_id: int | None = None
    """The GM can check anyone in, at any time before the start."""


class Withdraw(TournamentRequest[None], frozen=True):
    """Also declines an invitation. After the start it is final, and ends a running match.

    In an arena it only rests: the running match goes on, and `JoinTournament` comes back.
    """


class PressReady(TournamentRequest[None], frozen=True):
    """At one keyboard the GM presses it, for whoever is called."""


class FollowTournament(TournamentRequest[None], frozen=True):
    follows: bool
