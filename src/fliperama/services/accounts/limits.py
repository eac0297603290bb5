"""How often things may be done. allauth's own limits refuse a crowd that arrives at once."""

import time
from dataclasses import dataclass
from hashlib import sha256

from django.core.cache import cache
from django.db import transaction

from fliperama.bus.turns import take_turn
from fliperama.contracts.messages import Reason, Refusal


@dataclass(frozen=True)
class Limit:
    name: str
    times: int
    seconds: int

    @transaction.atomic
    def allows(self, who: object) -> bool:
        """Counts this time too, if there is room for it."""
        take_turn(self._key(who))
        recent = self._recent(who)
        if len(recent) >= self.times:
            return False
        cache.set(self._key(who), [*recent, time.time()], self.seconds)
        return True

    def spend(self, who: object) -> None:
        if not self.allows(who):
            raise Refusal(Reason.TOO_FAST)

    @transaction.atomic
    def refund(self, who: object) -> None:
        take_turn(self._key(who))
        cache.set(self._key(who), self._recent(who)[:-1], self.seconds)

    def _recent(self, who: object) -> list[float]:
        since = time.time() - self.seconds
        return [moment for moment in cache.get(self._key(who), []) if moment > since]

    def _key(self, who: object) -> str:
        return f"{self.name}:{sha256(ascii(who).encode()).hexdigest()}"


GUESTS_AN_ADDRESS = Limit("guests", 600, 60)
SIGNUPS_AN_ADDRESS = Limit("signups", 600, 60)
GUESSES_A_BROWSER = Limit("browser-guesses", 10, 300)
GUESSES_AT_A_NAME = Limit("name-guesses", 50, 300)
GUESSES_A_LOGIN = Limit("login-guesses", 10, 300)
RESETS_AN_ADDRESS = Limit("resets", 600, 60)
RESETS_A_MAILBOX = Limit("mails", 3, 900)
RENAMES = Limit("renames", 10, 3600)
UPLOADS = Limit("uploads", 10, 3600)
NEW_TOKENS = Limit("tokens", 20, 3600)
EXPORTS = Limit("exports", 5, 600)
