"""The addresses and QR codes that lead to a login by a card or by a device code."""

import segno
from django import template
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from fliperama.frontend.origins import shared_origin
from fliperama.runtime import card_links

register = template.Library()


@register.simple_tag
def card_address(request: HttpRequest) -> str:
    return shared_origin(request) + card_links.CARD_PATH


@register.simple_tag
def device_address(request: HttpRequest) -> str:
    return f"{shared_origin(request)}/accounts/device/"


@register.simple_tag
def card_qr_code(request: HttpRequest, code: str) -> SafeString:
    # Choosing the best mask would take most of a sheet's time, and gains little on random data.
    qr_code = segno.make_qr(shared_origin(request) + card_links.path_for(code), mask=2)
    return mark_safe(qr_code.svg_inline(omitsize=True, light="#fff"))
