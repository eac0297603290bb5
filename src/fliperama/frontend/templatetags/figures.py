"""A filter that localises the decimal point in a figure that a game has already formatted."""

from django import template
from django.utils.formats import get_format, localize

register = template.Library()


@register.filter
def localised(figure: object) -> object:
    if isinstance(figure, str):
        return figure.replace(".", get_format("DECIMAL_SEPARATOR"))
    return localize(figure)
