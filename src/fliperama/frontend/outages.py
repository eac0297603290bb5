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
from fliperama.contracts.messages import Refusal, RefusalReason

WITHOUT = {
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


def in_words() -> str:
    """Empty if all answer, or none does: then the trouble has passed, or is with the bus."""
    if get_transport().is_paused_for_backup:
        return _("The arcade is being backed up. Your match is safe, and goes on in a moment.")
    if get_transport().is_distributed:
        with ThreadPoolExecutor(len(WITHOUT)) as pool:  # Together, as each may take its timeout.
            answers = list(pool.map(_answers, WITHOUT))
    else:
        answers = [service in settings.CONFIG.parts for service in WITHOUT]
    missing = [_(text) for text, is_up in zip(WITHOUT.values(), answers, strict=True) if not is_up]
    return " ".join(missing) if any(answers) else ""


def is_of_storage(error: BaseException | None) -> bool:
    """Causes count too: Django reports a login that it could not save as a bad request."""
    if error is None:
        return False
    is_of_disk = isinstance(error, OSError) and error.errno in DISK_FAILURES
    is_of_database = isinstance(error, DATABASE_FAILURES)
    return is_of_disk or is_of_database or is_of_storage(error.__context__)


def _answers(service: str) -> bool:
    try:
        bus.ask(PingService(service))
    except Refusal as refusal:
        return refusal.reason is not RefusalReason.UNAVAILABLE
    return True
