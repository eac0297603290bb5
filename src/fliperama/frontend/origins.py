"""The arcade's address, as it should be given to other people."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

from fliperama.frontend.proxies import is_loopback


def is_on_loopback(request: HttpRequest) -> bool:
    return is_loopback(urlsplit(request.build_absolute_uri("/")).hostname or "")


def shared_origin(request: HttpRequest) -> str:
    """The visitor may be at `localhost`, which is no address to give to a friend."""
    here = request.build_absolute_uri("/").rstrip("/")
    return settings.SHARED_URL if settings.SHARED_URL and is_on_loopback(request) else here
