"""The GM's page for the order of a tournament's entrants."""

from collections.abc import Sequence

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from fliperama import bus
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.gm_requests import SeedEntrants
from fliperama.contracts.tournaments.settings import Seeding
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.fields import number_between
from fliperama.web.tournaments.board import page_context
from fliperama.web.tournaments.display import look_up_to_manage
from fliperama.web.tournaments.gm_actions import with_form


@with_form
def seeds(request: WebRequest, code: str) -> HttpResponse:
    display = look_up_to_manage(request, code)
    if display.phase is not TournamentPhase.OPEN:
        raise Refusal(Reason.ALREADY_STARTED)
    order = [entrant.id for entrant in display.info.entrants if entrant.seed]
    form = forms.Form(request.POST if request.method == "POST" else None)
    for entrant_id in order:
        form.fields[f"seed-{entrant_id}"] = number_between(
            1, len(order), label=display.name(entrant_id), required=False
        )
    if (seeding := request.POST.get("by")) in (Seeding.RATING, Seeding.RANDOM):
        bus.ask(SeedEntrants(admit(request), display.code, Seeding(seeding)))
        return redirect("tournament_seeds", display.code)
    if form.is_valid() and (by_hand := _by_hand(order, form)) is not None:
        bus.ask(SeedEntrants(admit(request), display.code, Seeding.HAND, by_hand))
        return redirect("tournament_seeds", display.code)
    context = page_context(display) | {"form": form}
    return render(request, "tournaments/seeds.html", context, status=400 if form.errors else 200)


def _by_hand(order: Sequence[int], form: forms.Form) -> tuple[int, ...] | None:
    """Return the new order: whoever was given a seed takes it, and the others keep their order."""
    pinned: dict[int, int] = {}
    for entrant_id in order:
        name = f"seed-{entrant_id}"
        if (seed := form.cleaned_data[name]) and pinned.setdefault(seed, entrant_id) != entrant_id:
            form.add_error(name, _("Another entrant was given this seed."))
    rest = (entrant_id for entrant_id in order if entrant_id not in pinned.values())
    places = range(1, len(order) + 1)
    return None if form.errors else tuple(pinned[n] if n in pinned else next(rest) for n in places)
