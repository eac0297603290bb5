"""How well a crowd plays Pong."""

from msgspec import Struct


class Skills(Struct, frozen=True, rename="camel"):
    returned_share: tuple[float, float]
    """Each guest aims to return a share of the balls, which is between these two."""
    max_returns: int
    """After so many in one match, a guest tires and misses the rest."""


HASTY = Skills((0.7, 0.7), max_returns=2)
"""No round has to wait for one long match."""
MIDDLING = Skills((0.8, 0.94), max_returns=20)
"""With Pong's default options, a match takes about a minute, and none outlasts an overtime."""
