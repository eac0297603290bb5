"""A page's link and QR code, for passing it on."""

from functools import lru_cache
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def link_context(request: HttpRequest, path: str) -> dict[str, object]:
    """The visitor may be at `localhost`, which is no address to give to a friend."""
    here = request.build_absolute_uri("/").rstrip("/")
    is_private = urlsplit(here).hostname in LOOPBACK_HOSTS
    link = (settings.SHARED_URL if is_private and settings.SHARED_URL else here) + path
    return {
        "link": link,
        "qr_code": _qr_code(link),
        "other_links": [url + path for url in settings.OTHER_URLS if is_private],
        "is_unreachable": is_private and not settings.SHARED_URL,
    }


@lru_cache(maxsize=256)
def _qr_code(link: str) -> SafeString:
    return mark_safe(segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff"))
