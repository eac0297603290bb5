"""The arcade's address, as it should be given to other people."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def is_on_loopback(request: HttpRequest) -> bool:
    return urlsplit(request.build_absolute_uri("/")).hostname in LOOPBACK_HOSTS


def shared_origin(request: HttpRequest) -> str:
    """The visitor may be at `localhost`, which is no address to give to a friend."""
    here = request.build_absolute_uri("/").rstrip("/")
    return settings.SHARED_URL if settings.SHARED_URL and is_on_loopback(request) else here
