"""This process's copy of the arcade's name and look, which every page shows."""

from contextlib import suppress

from fliperama import bus
from fliperama.contracts.health import RECONNECTED_TOPIC
from fliperama.contracts.hosting import BRANDING_TOPIC, Branding, GetBranding
from fliperama.contracts.messages import Refusal

_known = Branding()
_is_stale = True


def current() -> Branding:
    """It asks nobody, so an error page can use it too."""
    return _known


def refresh() -> None:
    """Call it outside a transaction. While `accounts` is down, the last copy stays."""
    global _known, _is_stale
    if _is_stale:
        _is_stale, is_loaded = False, False  # A change during the request makes it stale again.
        with suppress(Refusal):
            _known, is_loaded = bus.ask(GetBranding()), True
        _is_stale |= not is_loaded


def mark_stale(_update: str = "") -> None:
    global _is_stale
    _is_stale = True


def follow_changes() -> None:
    for topic in (BRANDING_TOPIC, RECONNECTED_TOPIC):
        bus.subscribe(topic, mark_stale)
