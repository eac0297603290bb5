"""Every error of the API: a code for the program, and a message for whoever wrote it."""

from collections.abc import Mapping

from django.http import JsonResponse
from django.utils.translation import gettext as _

from fliperama.contracts.messages import Refusal
from fliperama.frontend.errors import RETRY_AFTER_S, explain

HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "60"},
    503: {"Retry-After": str(RETRY_AFTER_S)},
}


def refused(refusal: Refusal) -> JsonResponse:
    status, message = explain(refusal)
    return _problem(status, refusal.reason.value, message, detail=refusal.detail)


def invalid(fields: Mapping[str, str]) -> JsonResponse:
    message = _("The arcade could not read that request. Correct the fields that are listed.")
    return _problem(400, "invalid_request", message, fields=fields)


def no_such_route() -> JsonResponse:
    return _problem(404, "no_such_route", _("The API has nothing here. See /api/v1/docs."))


def wrong_method(allowed: str) -> JsonResponse:
    message = _("This address does not take that method. See /api/v1/docs.")
    response = _problem(405, "wrong_method", message)
    response["Allow"] = allowed
    return response


def server_error() -> JsonResponse:
    message = _("Something went wrong. Try again, or tell the arcade's host.")
    return _problem(500, "server_error", message)


def _problem(
    status: int, code: str, message: str, detail: str = "", fields: Mapping[str, str] | None = None
) -> JsonResponse:
    body = {"code": code, "message": message, "detail": detail, "fields": fields or {}}
    return JsonResponse(body, status=status, headers=HEADERS.get(status))
