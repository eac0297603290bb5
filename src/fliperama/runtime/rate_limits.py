"""The one rate limiter for requests, and the two places where it can keep its counts."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from threading import Lock

import msgspec
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.models import RateLimitUsage
from fliperama.runtime.periodic_jobs import every

EPOCH, MILLISECOND = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)

Slots = list[int]
"""When each slot in use becomes free, in Unix milliseconds, earliest first."""

# Most writes pass a limit, and the ORM would take several times as long as the database does.
READ_SLOTS = 'SELECT CAST(slots AS TEXT) FROM runtime_ratelimitusage WHERE "key" = %s'
WRITE_SLOTS = """
    INSERT INTO runtime_ratelimitusage ("key", slots, expires_at) VALUES (%s, %s, %s)
    ON CONFLICT ("key") DO UPDATE SET slots = excluded.slots, expires_at = excluded.expires_at
"""


class DatabaseRateStore:
    """Shared by a service's instances. A use is undone if the caller's transaction rolls back."""

    @contextmanager
    def edit(self, key: str) -> Iterator[Slots]:
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            advisory_lock(key)
            cursor.execute(READ_SLOTS, [key])
            row = cursor.fetchone()
            before = _in_use(msgspec.json.decode(row[0]) if row else [])
            yield (slots := before.copy())
            if slots != before:
                last_free_at = EPOCH + max(slots, default=0) * MILLISECOND
                expires_at = connection.ops.adapt_datetimefield_value(last_free_at)
                cursor.execute(WRITE_SLOTS, [key, msgspec.json.encode(slots).decode(), expires_at])


class MemoryRateStore:
    """Counts in this process only. For `web`, which has no database."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._slots: OrderedDict[str, Slots] = OrderedDict()
        """The key that was used least recently comes first."""

    @contextmanager
    def edit(self, key: str) -> Iterator[Slots]:
        with self._lock:
            while self._slots and not _in_use(next(iter(self._slots.values()))[-1:]):
                self._slots.popitem(last=False)
            self._slots[key] = _in_use(self._slots.pop(key, []))
            yield self._slots[key]


@dataclass(frozen=True)
class RateLimiter:
    """Gives each caller `times` slots. A use takes one, and it is free again `seconds` later.

    So no span of `seconds` has more than `times` uses. Slots become free at least `spacing_s`
    apart, which expresses "a burst, then a steady rate". A refused attempt takes no slot.
    """

    name: str
    times: int
    seconds: int
    spacing_s: int = 0
    store: DatabaseRateStore | MemoryRateStore = field(default_factory=DatabaseRateStore)

    def try_spend(self, caller: object) -> bool:
        """Count one use, unless the caller has reached the limit. Returns whether it counted."""
        with self.store.edit(self._key(caller)) as slots:
            if has_room := len(slots) < self.times:
                after_previous = slots[-1] + 1000 * self.spacing_s if slots else 0
                slots.append(max(_now_ms() + 1000 * self.seconds, after_previous))
        return has_room

    def spend(self, caller: object) -> None:
        """Count one use, or refuse the request."""
        if not self.try_spend(caller):
            raise Refusal(Reason.TOO_FAST)

    def refund(self, caller: object) -> None:
        """Undo the latest use, such as a password attempt that turned out to be right."""
        with self.store.edit(self._key(caller)) as slots:
            del slots[-1:]

    def _key(self, caller: object) -> str:
        return f"{self.name}:{sha256(ascii(caller).encode()).hexdigest()}"


@every(seconds=600)
def delete_expired_usage() -> None:
    if settings.CONFIG.has_database:
        RateLimitUsage.objects.filter(expires_at__lt=timezone.now()).delete()


def _in_use(slots: Slots) -> Slots:
    return slots[bisect_right(slots, _now_ms()) :]


def _now_ms() -> int:
    return (timezone.now() - EPOCH) // MILLISECOND
