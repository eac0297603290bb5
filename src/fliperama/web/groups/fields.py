"""Reads the hidden fields and choices of the groups' forms."""

from uuid import UUID

from django.http import HttpRequest

from fliperama.contracts.messages import Reason, Refusal


def posted_ids(request: HttpRequest, name: str) -> list[UUID]:
    try:
        return [UUID(text) for text in request.POST.getlist(name)]
    except ValueError:
        raise Refusal(Reason.BAD_OPTIONS, name) from None


def posted_count(request: HttpRequest, name: str) -> int | None:
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None
