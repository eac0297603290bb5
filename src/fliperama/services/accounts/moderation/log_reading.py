"""Shows each GM the entries of the log that concern them."""

from django.core.paginator import Paginator
from django.db.models import Q

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.moderation import (
    LOG_ENTRIES_PER_PAGE,
    LogEntry,
    LogPage,
    ModerationAction,
    ReadModerationLog,
)
from fliperama.services.accounts.models import ModerationEntry
from fliperama.services.accounts.moderation import reach


@handles(ReadModerationLog)
def read_log(request: ReadModerationLog) -> LogPage:
    actor, entries = request.actor, ModerationEntry.objects.order_by("-at", "-id")
    if actor.role is not Role.ADMIN:
        entries = entries.filter(Q(actor=actor.player_id) | Q(player__in=reach.people_of(actor)))
    page = Paginator(entries, LOG_ENTRIES_PER_PAGE).get_page(request.page)
    found = [
        LogEntry(ModerationAction(e.action), e.at, e.actor_id, e.player_id, e.event, e.detail)
        for e in page
    ]
    return LogPage(found, page.number, page.paginator.num_pages)
