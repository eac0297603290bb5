"""Decides which requests go first when the server is busy. A view can declare that it does."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from django.http import HttpRequest
from django.urls import Resolver404, ResolverMatch, resolve

from fliperama.runtime.work_queue import Priority

View = TypeVar("View", bound=Callable[..., object])
Condition = Callable[[HttpRequest], bool]

MAX_CACHED_PATH_LENGTH = 200

_resolve_and_keep = lru_cache(maxsize=4096)(resolve)
_conditions: dict[Callable[..., object], Condition] = {}


def leads_into_match(when: Condition = lambda request: True) -> Callable[[View], View]:
    """Mark a cheap view that a player needs to get into a match. It must be the top decorator.

    `when` sees the request before any middleware has, and runs on the event loop.
    """

    def mark(view: View) -> View:
        _conditions[view] = when
        return view

    return mark


def resolve_cached(path: str) -> ResolverMatch:
    """Django tries its patterns one by one, and each request is resolved twice."""
    return _resolve_and_keep(path) if len(path) <= MAX_CACHED_PATH_LENGTH else resolve(path)


def priority_of(request: HttpRequest) -> Priority:
    try:
        condition = _conditions.get(resolve_cached(request.path_info).func)
    except Resolver404:
        return Priority.READ
    if condition and condition(request):
        return Priority.MATCH
    if request.method in ("GET", "HEAD"):
        return Priority.READ
    return Priority.ACCOUNT if request.path_info.startswith("/accounts/") else Priority.WRITE
