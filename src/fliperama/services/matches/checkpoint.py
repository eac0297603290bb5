"""All that it takes to carry on with a match in another process."""

from msgspec import Raw, Struct

from fliperama.contracts.game import Setup
from fliperama.contracts.matches import Disconnection, Substitution


class Checkpoint(Struct, frozen=True):
    setup: Setup
    state: Raw
    frontiers: tuple[int, ...]
    clocks_ms: tuple[float, ...]
    grace_spent_ms: tuple[float, ...]
    input_counts: tuple[int, ...]
    disconnections: tuple[Disconnection, ...]
    substitutions: tuple[Substitution, ...]
