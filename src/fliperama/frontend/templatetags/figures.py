"""For figures that a game has written out itself, knowing no language."""

from django import template
from django.utils.formats import get_format, localize

register = template.Library()


@register.filter
def localised(figure: object) -> object:
    if isinstance(figure, str):
        return figure.replace(".", get_format("DECIMAL_SEPARATOR"))
    return localize(figure)
