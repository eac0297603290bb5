"""The page that says who did what."""

from contextlib import suppress

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import NameRule
from fliperama.contracts.messages import Refusal
from fliperama.contracts.moderation import ChatMode, LogEntry, ModerationAction, ReadModerationLog
from fliperama.contracts.tournaments.queries import LookUpTournaments
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.fields import number_in
from fliperama.web.moderation import labels
from fliperama.web.names import PlayerNames


@require_safe
def page(request: WebRequest) -> HttpResponse:
    found = bus.ask(ReadModerationLog(staff_of(request), number_in(request, "page") or 1))
    names = PlayerNames(who for entry in found.entries for who in (entry.actor_id, entry.player_id))
    events: dict[str, str] = {}
    with suppress(Refusal):
        events = bus.ask(LookUpTournaments(frozenset(entry.event for entry in found.entries)))
    rows = [
        {
            "entry": entry,
            "by": names.of(entry.actor_id) if entry.actor_id else _("Deleted player"),
            "action": _(labels.ACTIONS[entry.action]),
            "player": names.of(entry.player_id) if entry.player_id else "",
            "is_about_a_player": entry.action in labels.ACTIONS_ON_A_PLAYER,
            "detail": _detail(entry),
            "event": events.get(entry.event, entry.event),
        }
        for entry in found.entries
    ]
    return render(request, "moderation/log.html", {"rows": rows, "page": found})


def _detail(entry: LogEntry) -> str:
    if entry.action is ModerationAction.CHAT_SET:
        return _(labels.CHAT_MODES[ChatMode(entry.detail)])
    if entry.action is ModerationAction.NAMES_SET:
        return _(labels.NAME_RULES[NameRule(entry.detail)])
    return f"{entry.detail} min" if entry.action is ModerationAction.SILENCED else entry.detail
