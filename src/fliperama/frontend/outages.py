"""Finds out which part of the arcade is missing, and says what that means for a player."""

import errno
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.bus.local import DATABASE_FAILURES
from fliperama.bus.transport import get_transport
from fliperama.contracts.game import translatable
from fliperama.contracts.health import PingService
from fliperama.contracts.messages import Reason, Refusal

OUTAGE_MESSAGES = {
    "accounts": translatable("Logins are unavailable just now. You have not been logged out."),
    "lobby": translatable("Rooms are unavailable just now."),
    "matches": translatable("Matches are unavailable just now. Those under way will go on."),
    "tournaments": translatable("Tournaments are unavailable just now."),
    "stats": translatable(
        "History, ratings and progress are unavailable just now. Your matches still count."
    ),
    "chat": translatable(
        "Chat and invitations are unavailable just now. You can still play, and share a link."
    ),
    "songs": translatable("The library is unavailable just now. The built-in songs still play."),
}
DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)


def describe() -> str:
    """A message that names the unavailable services.

    It is empty if all of them answer (the outage has passed) or none does (the bus itself is down).
    """
    if get_transport().is_paused_for_backup:
        return _("The arcade is being backed up. Your match is safe, and goes on in a moment.")
    if get_transport().is_distributed:
        # Ping in parallel, since each ping may wait for its whole timeout.
        with ThreadPoolExecutor(len(OUTAGE_MESSAGES)) as pool:
            answers = list(pool.map(_is_up, OUTAGE_MESSAGES))
    else:
        answers = [service in settings.CONFIG.parts for service in OUTAGE_MESSAGES]
    missing = [
        _(text) for text, is_up in zip(OUTAGE_MESSAGES.values(), answers, strict=True) if not is_up
    ]
    return " ".join(missing) if any(answers) else ""


def is_storage_failure(error: BaseException | None) -> bool:
    """Whether the error, or one that caused it, is a disk or database failure.

    Causes count because Django reports a login that it could not save as a bad request.
    """
    if error is None:
        return False
    is_disk_failure = isinstance(error, OSError) and error.errno in DISK_FAILURES
    is_database_failure = isinstance(error, DATABASE_FAILURES)
    return is_disk_failure or is_database_failure or is_storage_failure(error.__context__)


def _is_up(service: str) -> bool:
    try:
        bus.ask(PingService(service))
    except Refusal as refusal:
        return refusal.reason is not Reason.UNAVAILABLE
    return True
