"""Who does not want to hear from whom."""

from fliperama.bus import handles
from fliperama.contracts.chat import HasBlocked


@handles(HasBlocked)
def has_blocked(request: HasBlocked) -> bool:
    return False
