"""The headers that limit what a page may load, and keep it out of caches."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256

from django.http import HttpRequest, HttpResponse

from fliperama.frontend import assets

View = Callable[[HttpRequest], HttpResponse]


def add_security_headers(get_response: View) -> View:
    import_map_hash = b64encode(sha256(assets.import_map().encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'self' 'sha256-{import_map_hash}'; style-src 'self'; "
        "img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; "
        "media-src 'self'; manifest-src 'self'; "
        "base-uri 'none'; frame-src 'self'; frame-ancestors 'self'"
    )

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = policy
        response.setdefault("Cache-Control", "no-store")
        return response

    return respond
