"""Tells a request that was made on this machine from one that a proxy here has passed on."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")


def is_proxied(header_names: Iterable[str], http_version: str) -> bool:
    """Whether a proxy has passed the request on. A proxy on this machine connects from loopback.

    With its default settings nginx adds no header, but it does speak HTTP/1.0.
    """
    has_proxy_header = any(name.lower().startswith(PROXY_HEADERS) for name in header_names)
    return has_proxy_header or http_version == "1.0"


def is_local(request: HttpRequest) -> bool:
    """Whether the visitor sits at the machine that runs the arcade.

    With a public URL the answer is always no, since a proxy may leave no trace on a request.
    """
    http_version = getattr(request, "scope", {}).get("http_version", "")
    if settings.CONFIG.public_url or is_proxied(request.headers, http_version):
        return False
    host, _port = split_domain_port(request.get_host())
    own_address = request.META["SERVER_NAME"]  # The address that this connection reached.
    return all(
        name == own_address or is_loopback(name)
        for name in (request.META["REMOTE_ADDR"], host.strip("[]"))
    )


def is_exposed(request: HttpRequest) -> bool:
    """Whether the request may have crossed a network as plain text."""
    if request.is_secure() or is_local(request):
        return False
    # A public URL such as http://localhost names a proxy that serves only this machine.
    urls = (settings.CONFIG.public_url, f"//{request.get_host()}")
    return not all(is_loopback(urlsplit(url).hostname or "") for url in urls)


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.rpartition(".")[2] == "localhost"
