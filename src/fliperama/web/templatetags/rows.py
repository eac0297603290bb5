"""The `rows` filter, with which a long list that has changed in one place renders only that row."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

MAX_CACHED_ROWS = 8192

register = template.Library()


@register.filter
def rows(items: Iterable[Hashable], template_name: str) -> SafeString:
    """Render the template for each item, which it knows as `row`. It can use nothing else."""
    language = get_language()
    return mark_safe("\n".join(_row(template_name, item, language) for item in items))


@register.filter
def piece(item: Hashable, template_name: str) -> SafeString:
    """Like `rows` for one item: a piece of a row that changes less often than the rest."""
    return mark_safe(_row(template_name, item, get_language()))


@lru_cache(maxsize=MAX_CACHED_ROWS)
def _row(template_name: str, item: Hashable, _language: str) -> str:
    return render_to_string(template_name, {"row": item}).strip()
