"""Numbers from forms and queries."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

OUT_OF_RANGE = _("Choose a whole number from {least} to {most}.")


def number_between(least: int, most: int, **rest: Any) -> forms.IntegerField:
    """It names its whole range when it refuses a number."""
    advice = format_lazy(OUT_OF_RANGE, least=least, most=most)
    messages = dict.fromkeys(("required", "invalid", "min_value", "max_value"), advice)
    return forms.IntegerField(min_value=least, max_value=most, error_messages=messages, **rest)


def number_in(request: HttpRequest, name: str) -> int:
    """From the query. Anything but a small whole number is 0."""
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0
