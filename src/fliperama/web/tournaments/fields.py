"""A number field that names its whole range when it refuses a number."""

from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

OUT_OF_RANGE = _("Choose a whole number from {least} to {most}.")


def number_between(least: int, most: int, **rest: Any) -> forms.IntegerField:
    advice = format_lazy(OUT_OF_RANGE, least=least, most=most)
    messages = dict.fromkeys(("required", "invalid", "min_value", "max_value"), advice)
    return forms.IntegerField(min_value=least, max_value=most, error_messages=messages, **rest)
