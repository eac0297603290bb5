"""The one question that someone who follows a link is asked: what to call them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse

from fliperama.contracts.messages import Refusal
from fliperama.contracts.name_problems import NAME_PROBLEMS
from fliperama.frontend.errors import explain
from fliperama.frontend.visitors import WebRequest
from fliperama.runtime.made_up_names import PATTERN, made_up_name

View = Callable[..., HttpResponse]


def name_prompt(request: WebRequest, problem: str = "") -> dict[str, object] | None:
    """The context for `_name_prompt.html`, or None if the visitor has a name already."""
    if request.ban or (request.actor and request.actor.has_own_name):
        return None
    shown = request.POST.get("made_up_name", "")
    suggested = shown if PATTERN.fullmatch(shown) else made_up_name()
    return {
        "made_up_name": request.actor.name if request.actor else suggested,
        "typed": request.POST.get("display_name", ""),
        "problem": problem,
    }


def asks_again_on(page: View) -> Callable[[View], View]:
    """If the view's name is refused, show `page(request, code, problem)` with what was typed."""

    def decorate(view: View) -> View:
        @wraps(view)
        def ask_again(request: WebRequest, code: str, **rest: Any) -> HttpResponse:
            try:
                return view(request, code, **rest)
            except Refusal as refusal:
                if request.htmx or refusal.reason not in NAME_PROBLEMS:
                    raise
                response = page(request, code, explain(refusal)[1])
                response.status_code = 400
                return response

        return ask_again

    return decorate
