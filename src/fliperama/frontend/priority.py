"""Lets a view declare that it goes ahead of ordinary pages when the server is busy."""

from collections.abc import Callable
from typing import TypeVar

from django.urls import Resolver404, resolve

View = TypeVar("View", bound=Callable[..., object])
_high_priority_views: set[Callable[..., object]] = set()


def high_priority(view: View) -> View:
    """Mark a cheap view that a player needs to get into a match. It must be the top decorator."""
    _high_priority_views.add(view)
    return view


def is_high_priority(path: str) -> bool:
    try:
        return resolve(path).func in _high_priority_views
    except Resolver404:
        return False
