"""How often something may be done. Each service counts in its own database."""

from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama.bus.models import Usage
from fliperama.bus.registry import every
from fliperama.bus.turns import take_turn
from fliperama.contracts.messages import Refusal, RefusalReason


@dataclass(frozen=True)
class Limit:
    name: str
    times: int
    seconds: int

    @transaction.atomic
    def allows(self, who: object) -> bool:
        """Counts this time too, if there is room for it."""
        recent = self._recent(who)
        if len(recent) >= self.times:
            return False
        self._keep(who, [*recent, timezone.now().timestamp()])
        return True

    def spend(self, who: object) -> None:
        if not self.allows(who):
            raise Refusal(RefusalReason.TOO_FAST)

    @transaction.atomic
    def refund(self, who: object) -> None:
        self._keep(who, self._recent(who)[:-1])

    def _recent(self, who: object) -> list[float]:
        take_turn(self._key(who))
        usage = Usage.objects.filter(key=self._key(who)).first()
        since = timezone.now().timestamp() - self.seconds
        return [moment for moment in usage.moments if moment > since] if usage else []

    def _keep(self, who: object, moments: list[float]) -> None:
        Usage(self._key(who), moments, timezone.now() + timedelta(seconds=self.seconds)).save()

    def _key(self, who: object) -> str:
        return f"{self.name}:{sha256(ascii(who).encode()).hexdigest()}"


@every(seconds=600)
def forget_old_usage() -> None:
    if settings.CONFIG.has_database:
        Usage.objects.filter(expires_at__lt=timezone.now()).delete()
