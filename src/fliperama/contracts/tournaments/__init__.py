"""The messages and types of the `tournaments` service."""

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reply, Request


class TournamentRequest(Request[Reply], frozen=True):
    """A request that an actor makes about one tournament or night."""

    actor: Actor
    code: str
