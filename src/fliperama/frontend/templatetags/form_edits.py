"""A tag for the hidden field that records a form's initial values, so that edits can be found."""

import msgspec
from django import template
from django.utils.html import format_html

from fliperama.contracts.form_edits import SHOWN_FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def shown_values(context: template.RequestContext, struct: object = None, **named: object) -> str:
    """A form that comes back with errors keeps the values that it first showed."""
    shown = context.request.POST.get(SHOWN_FIELD) or msgspec.json.encode(struct or named).decode()
    return format_html('<input type="hidden" name="{}" value="{}">', SHOWN_FIELD, shown)
