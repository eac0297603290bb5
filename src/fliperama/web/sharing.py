"""A page's link and QR code, for passing it on."""

from functools import lru_cache

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from fliperama.frontend.origins import is_on_loopback, shared_origin


def link_context(request: HttpRequest, path: str) -> dict[str, object]:
    link, is_private = shared_origin(request) + path, is_on_loopback(request)
    return {
        "link": link,
        "qr_code": _qr_code(link),
        "other_links": [url + path for url in settings.OTHER_URLS if is_private],
        "is_unreachable": is_private and not settings.SHARED_URL,
    }


@lru_cache(maxsize=256)
def _qr_code(link: str) -> SafeString:
    return mark_safe(segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff"))
