"""How fast a player may write, counted across all their addresses and tabs."""

from fliperama.contracts.moderation import SLOW_CHAT_S
from fliperama.runtime.rate_limits import RateLimiter

WRITES_PER_PLAYER = RateLimiter("chat-writes", 10, 2, spacing_s=2)
"""Messages and reports. Spend it in the write's transaction, so that a refused one is free."""
SLOWED_WRITES = RateLimiter("slowed-chat", 1, SLOW_CHAT_S)
