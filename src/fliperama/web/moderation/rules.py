"""The pages with the rules for chat and names: the whole arcade's, and one tournament's."""

from typing import TypeVar

import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import NameRule
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ChangeArcadeRules, ChatMode, GetArcadeRules
from fliperama.contracts.tournaments.controls import ChangeControls
from fliperama.contracts.tournaments.nights import ChangeNightControls
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest, staff_of
from fliperama.web.live.embedding import PageParts
from fliperama.web.moderation import labels
from fliperama.web.moderation.waiting_names import WaitingNames
from fliperama.web.tournaments.display import look_up_to_manage
from fliperama.web.tournaments.gm_actions import with_form

Change = TypeVar("Change", ChangeArcadeRules, ChangeControls, ChangeNightControls)


@with_form
def arcade(request: WebRequest) -> HttpResponse:
    actor, problem = staff_of(request), ""
    if request.method == "POST":
        try:
            bus.ask(posted_change(request, ChangeArcadeRules, actor=actor))
            return redirect("/moderation/?saved")
        except Refusal as refusal:
            if refusal.reason is not Reason.BAD_WORD_LIST:
                raise
            problem = explain(refusal)[1]
    rules = bus.ask(GetArcadeRules(actor))
    context = rule_choices(rules.chat, rules.names) | {
        "waiting": PageParts(actor).embed(WaitingNames()),
        "words": request.POST.get("filtered_words", rules.filtered_words),
        "problem": problem,
    }
    return render(request, "moderation/arcade.html", context, status=400 if problem else 200)


@with_form
def event(request: WebRequest, code: str) -> HttpResponse:
    display, actor = look_up_to_manage(request, code), staff_of(request)
    if request.method == "POST":
        bus.ask(posted_change(request, ChangeControls, actor=actor, code=display.code))
        return redirect("event_moderation", display.code)
    controls, rules = display.info.controls, bus.ask(GetArcadeRules(actor))
    entrants = [who for who in display.info.entrants if who.player_id]
    context = rule_choices(controls.chat, controls.names) | {
        "t": display,
        "chat_room": display.code,
        "is_locked": controls.is_locked,
        "has_cheers": controls.has_cheers,
        "has_arcade_rules": (rules.chat, rules.names) != (ChatMode.ON, NameRule.ANY),
        "waiting": PageParts(actor).embed(WaitingNames(display.code)),
        "people": [(who.player_id, display.name(who.id)) for who in entrants],
    }
    return render(request, "moderation/event.html", context)


def posted_change(request: WebRequest, kind: type[Change], **known: object) -> Change:
    """Each button sends only its own rule, so a stale page cannot undo the others."""
    try:
        return msgspec.convert(request.POST.dict() | known, kind, strict=False)
    except msgspec.ValidationError:
        raise Refusal(Reason.BAD_OPTIONS) from None


def rule_choices(chat: ChatMode, names: NameRule) -> dict[str, object]:
    return {
        "chat_modes": [(mode, _(label), mode is chat) for mode, label in labels.CHAT_MODES.items()],
        "name_rules": [(r, _(label), r is names) for r, label in labels.NAME_RULES.items()],
    }
