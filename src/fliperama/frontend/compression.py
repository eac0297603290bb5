"""Middleware that compresses large text responses, except where that could give a secret away.

BREACH reads a secret from the compressed sizes of many responses that hold both the secret and
text of the attacker's choosing. So these are never compressed:

- Pages under `/accounts/`, which show tokens, e-mail addresses and TOTP secrets.
- Replies that their view has marked with `keep_secret`, such as login cards.
- Replies to requests for match tickets, which come beside the names that other players chose.
- Replies to requests that another site made, which is how an attacker gets many samples. Browsers
  say so in `Sec-Fetch-Site` over HTTPS. Over plain HTTP an eavesdropper needs no such trick.

In the rest, Django masks the CSRF token afresh and pads the size at random. A match's page has a
ticket, but it differs in each response and lasts 30 s. The API takes a token and no cookie, so
another site cannot make a browser fetch anyone's replies from it.
"""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

MIN_BYTES = 4096
TEXT_TYPES = ("text/", "application/json")


class CompressionMiddleware(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_marked = "no-transform" in response.get("Cache-Control", "")
        if is_marked or not _is_large_text(response) or _could_leak_a_secret(request):
            return response
        response = super().process_response(request, response)
        if request.method == "HEAD" and response.has_header("Content-Encoding"):
            del response["Content-Length"]  # The padding would give a GET another length.
        return response


def keep_secret(response: HttpResponseBase) -> None:
    """Forbid compressing or storing the response, here and in any proxy."""
    response["Cache-Control"] = "no-store, no-transform"


def _is_large_text(response: HttpResponseBase) -> bool:
    return (
        isinstance(response, HttpResponse)  # A streaming response is not one.
        and response.get("Content-Type", "").startswith(TEXT_TYPES)
        and len(response.content) > MIN_BYTES
    )


def _could_leak_a_secret(request: HttpRequest) -> bool:
    return (
        request.path.startswith("/accounts/")
        or request.path.endswith(("/ticket", "/ticket/"))
        # "none" is an address that the visitor typed, scanned or had bookmarked.
        or request.META.get("HTTP_SEC_FETCH_SITE", "none") not in ("same-origin", "none")
    )
