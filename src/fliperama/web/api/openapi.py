"""Puts the API together, and describes it in OpenAPI."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.operation import Operation
from ninja.security.http import HttpAuthBase

from fliperama.contracts.messages import Reason, Refusal
from fliperama.web.api import (
    accounts,
    catalogue,
    errors,
    groups,
    history,
    invitation_links,
    leaderboards,
    matches,
    moderation,
    nights,
    rooms,
    seasons,
    songs,
    tournament_admin,
    tournaments,
)
from fliperama.web.api.schemas import Problem

PREFIX = "api/v1/"


class TokenAuth(HttpAuthBase):
    openapi_scheme = "bearer"

    def __call__(self, request: Any) -> object:
        """`urls.answer` has looked the token up already."""
        if request.actor is None:
            raise Refusal(Reason.BAD_TOKEN)
        return request.actor


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


api = Api(title="Fliperama", version="1", auth=TokenAuth(), openapi_url=None, docs_url=None)
for part in (
    catalogue,
    rooms,
    matches,
    history,
    leaderboards,
    tournaments,
    tournament_admin,
    nights,
    seasons,
    moderation,
    groups,
    invitation_links,
    accounts,
    songs,
):
    api.add_router("", part.router)


@api.exception_handler(ValidationError)
def explain_fields(request: HttpRequest, error: ValidationError) -> HttpResponse:
    def name(place: tuple[object, ...]) -> str:
        # A location begins with the part of the request and, in a body, the view's argument.
        return ".".join(map(str, place[2 if place[0] == "body" else 1 :])) or "body"

    return errors.invalid({name(fault["loc"]): fault["msg"] for fault in error.errors})


@api.exception_handler(HttpError)
def explain_body(request: HttpRequest, error: HttpError) -> HttpResponse:
    return errors.invalid({"body": "It should be JSON"})


@cache
def description() -> dict[str, Any]:
    """The OpenAPI description, with the errors and the optional token that all routes share."""
    schema = dict(api.get_openapi_schema(path_prefix=PREFIX))
    schema["components"]["schemas"]["Problem"] = Problem.model_json_schema()
    problem = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in schema["paths"].values():
        for operation in operations.values():
            operation["responses"]["default"] = {"description": "An error", "content": problem}
            operation.setdefault("security", [{}, {"Token": []}])
    return schema


def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(description())


urlpatterns = [path(f"{PREFIX}openapi.json", openapi), path(PREFIX, api.urls)]
