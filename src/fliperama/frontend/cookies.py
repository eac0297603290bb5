"""The cookies by which the arcade knows a browser."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpResponse

from fliperama.contracts.access import InspectStranger


def inspection_of(cookies: Mapping[str, str]) -> InspectStranger:
    return InspectStranger(
        login_cookie=cookies.get(settings.SESSION_COOKIE_NAME, ""),
        ban_cookie=cookies.get(settings.BAN_COOKIE_NAME, ""),
        screen_cookie=cookies.get(settings.SCREEN_COOKIE_NAME, ""),
    )


def set_lasting_cookie(response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
