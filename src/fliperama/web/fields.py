"""What forms and queries send: mostly numbers."""

from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

OUT_OF_RANGE = _("Choose a whole number from {least} to {most}.")


def number_between(low: int, high: int, **rest: Any) -> forms.IntegerField:
    """A field whose every error message states the allowed range."""
    advice = format_lazy(OUT_OF_RANGE, least=low, most=high)
    messages = dict.fromkeys(("required", "invalid", "min_value", "max_value"), advice)
    return forms.IntegerField(min_value=low, max_value=high, error_messages=messages, **rest)


def posted_to(request: HttpRequest) -> QueryDict | None:
    """A form's data, or None for a form that is only being shown."""
    return request.POST if request.method == "POST" else None


def number_in(request: HttpRequest, name: str) -> int:
    """Reads a query parameter. Anything but a small whole number is 0."""
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0
