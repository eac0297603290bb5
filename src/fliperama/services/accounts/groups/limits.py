"""The rate limits of groups, cards and device codes. An address is an IP address."""

from collections.abc import Iterator
from contextlib import contextmanager

from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.rate_limits import RateLimiter

LISTS_PER_GM = RateLimiter("member-lists", 200, 3600)
CARD_GUESSES_PER_BROWSER = RateLimiter("browser-card-guesses", 10, 300)
CARD_GUESSES_PER_ADDRESS = RateLimiter("address-card-guesses", 600, 300)
DEVICE_CODES_PER_ADDRESS = RateLimiter("device-codes", 1000, 300)
DEVICE_GUESSES_PER_PLAYER = RateLimiter("player-device-guesses", 20, 300)
DEVICE_GUESSES_PER_ADDRESS = RateLimiter("address-device-guesses", 600, 300)

Allowance = tuple[RateLimiter, object]
"""A limit, and the caller to count under."""


@contextmanager
def guessing(*allowances: Allowance) -> Iterator[None]:
    """Count the block as a guess if it refuses with `BAD_CODE`. Use it outside a transaction.

    The guess is counted first and refunded after, so that parallel guesses are all counted.
    """
    spent: list[Allowance] = []
    try:
        for limit, caller in allowances:
            limit.spend(caller)
            spent.append((limit, caller))
        yield
    except Refusal as refusal:
        if refusal.reason is Reason.BAD_CODE:
            spent.clear()
        raise
    finally:
        for limit, caller in spent:
            limit.refund(caller)
