"""Where our rules for names and logins differ from allauth's."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from fliperama.services.accounts import names
from fliperama.services.accounts.models import User


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("Another player has that name. Pick a different one."),
        "username_password_mismatch": _("That name and password do not match. Try again."),
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = " ".join(username.split())
        names.validate_name(username)
        if not shallow and _owner_of(username):
            raise self.validation_error("username_taken")
        return username

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        # SQLite's idea of letter case ends at ASCII, and JOÃO is the same player as João.
        if user := _owner_of(credentials.get("username", "")):
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Count wrong passwords by address as well, so a stranger cannot lock an account."""
        account = super()._get_login_attempts_cache_key(request, **credentials)
        return f"{account}:{request.META['REMOTE_ADDR']}"


def _owner_of(name: str) -> User | None:
    return User.objects.filter(name_key=names.name_key(name)).first()
