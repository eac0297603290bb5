"""The reference page, drawn from the OpenAPI description. It needs no script and no other host."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

Json = dict[str, Any]
BOUNDS = {
    "minimum": "≥ {}",
    "maximum": "≤ {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
}


@dataclass(frozen=True)
class SchemaField:
    name: str
    kind: str
    terms: str
    description: str


@require_safe
def redirect_to_page(request: HttpRequest) -> HttpResponse:
    return redirect("api_reference")


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    from fliperama.web.api.openapi import description  # See `urls.ROUTES`.

    topics: dict[str, list[Json]] = {}
    for path, operations in description()["paths"].items():
        for method, operation in operations.items():
            topics.setdefault(operation["tags"][0], []).append(_operation(method, path, operation))
    shapes = [_schema(*entry) for entry in sorted(description()["components"]["schemas"].items())]
    return render(request, "api/reference.html", {"topics": topics, "shapes": shapes})


def _operation(method: str, path: str, operation: Json) -> Json:
    status, reply = next(iter(operation["responses"].items()))
    return {
        "id": operation["operationId"],
        "summary": operation["summary"].capitalize().replace(" ai", " AI"),
        "method": method.upper(),
        "path": path,
        "description": operation.get("description", ""),
        "needs_token": {} not in operation["security"],
        "fields": [
            _field(parameter["name"], parameter["schema"], parameter["required"])
            for parameter in operation["parameters"]
            if parameter["in"] == "query"
        ],
        "body": _content(operation.get("requestBody", {})),
        "status": status,
        "reply": _content(reply),
    }


def _content(message: Json) -> str:
    return _kind(message["content"]["application/json"]["schema"]) if "content" in message else ""


def _schema(name: str, schema: Json) -> Json:
    required = schema.get("required", ())
    fields = schema.get("properties", {}).items()
    is_enum = "enum" in schema  # Its docstring is written for readers of the source.
    return {
        "name": name,
        "description": "" if is_enum else schema.get("description", ""),
        "choices": _kind(schema) if is_enum else "",
        "fields": [_field(field, inner, field in required) for field, inner in fields],
    }


def _field(name: str, schema: Json, is_required: bool) -> SchemaField:
    limits = schema.get("anyOf", [schema])[0]
    terms = [wording.format(limits[key]) for key, wording in BOUNDS.items() if key in limits]
    if not is_required:
        default = schema.get("default")
        terms.append("optional" if default is None else f"default {json.dumps(default)}")
    return SchemaField(name, _kind(schema), ", ".join(terms), schema.get("description", ""))


def _kind(schema: Json) -> str:
    """A type in words, as HTML that links to the shapes that it names."""
    if "$ref" in schema:
        return format_html('<a href="#{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    if choices := schema.get("anyOf") or schema.get("allOf"):  # allOf only ever wraps one.
        return format_html_join(" or ", "{}", ([_kind(choice)] for choice in choices))
    if "enum" in schema:
        return format_html_join(" | ", "{}", ([json.dumps(value)] for value in schema["enum"]))
    if "items" in schema:
        return format_html("list of {}", _kind(schema["items"]))
    values = [schema.get("additionalProperties"), *schema.get("patternProperties", {}).values()]
    if inner := next((value for value in values if isinstance(value, dict)), None):
        return format_html("map of {}", _kind(inner))
    return format_html("{}", schema.get("format") or schema["type"])
