"""Says in the log and the metrics that this process is overloaded, and tells the others."""

import logging
import time

from prometheus_client import Counter, Gauge

from fliperama import bus
from fliperama.contracts.health import SLOWNESS_TOPIC, RunningSlowly

SLOW_S = 1.5
"""Work that waits longer than this means that players cannot count on getting through."""
RECOVERED_AFTER_S = 3

OVERLOADED = Gauge("fliperama_overloaded", "1 while work waits too long, and deadlines with it")
SHED = Counter("fliperama_shed", "Requests and updates that were turned away", ["priority"])

logger = logging.getLogger(__name__)

_began_at: float | None = None
_slow_at = 0.0
_shed = 0


def count_shed(priority: str) -> None:
    global _shed
    _shed += 1
    SHED.labels(priority).inc()


def report(delay_s: float) -> None:
    """Take the longest that work is waiting now. Call it several times a second."""
    global _began_at, _slow_at, _shed
    now = time.monotonic()
    if delay_s > SLOW_S:
        if _began_at is None:
            logger.warning(
                "The arcade is overloaded: work has waited %.1f s. Deadlines wait, "
                "and pages that only read may be asked to try again",
                delay_s,
            )
        _began_at, _slow_at = _began_at or now - delay_s, now
        bus.push_now(SLOWNESS_TOPIC, RunningSlowly())
    elif _began_at is not None and now - _slow_at > RECOVERED_AFTER_S:
        message = "The arcade is no longer overloaded, after %.0f s. It shed %d requests"
        logger.warning(message, _slow_at - _began_at, _shed)
        _began_at, _shed = None, 0
    OVERLOADED.set(_began_at is not None)
