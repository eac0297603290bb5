"""Where our rules for names and logins differ from allauth's."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.name_problems import NAME_PROBLEMS
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.accounts import display_names, limits, merging, names
from fliperama.services.accounts.models import AccessPolicy, Player, User
from fliperama.services.accounts.sso import identities

KNOWN_BROWSER_COOKIE = f"{settings.COOKIE_PREFIX}known"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("Another player has that name. Pick a different one."),
        "username_password_mismatch": _("That name and password do not match. Try again."),
        "too_many_login_attempts": _("Too many wrong tries. Wait five minutes and try again."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return AccessPolicy.current().admits_signups

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = names.clean_name(username)
        try:
            display_names.check_words(username)
        except Refusal as refusal:
            raise ValidationError(_(NAME_PROBLEMS[refusal.reason])) from None
        if not shallow and User.objects.named(username):
            raise self.validation_error("username_taken")
        return username

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Turns off allauth's limit on failed logins. `authenticate` applies ours."""

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        # Look up the user here: SQLite ignores case only in ASCII, and JOÃO must match João.
        typed = credentials.get("email") or credentials.get("username", "")
        owner = User.objects.named(typed) or User.objects.filter(email=typed.lower()).first()
        # Given an e-mail too, allauth hashes twice if it is registered, which timing would reveal.
        credentials.pop("email", None)
        credentials["username"] = owner.username if owner else typed
        # Count the attempt first and refund it on success, so parallel guesses are all counted.
        applicable = _limits_for_attempt(request, typed, owner)
        if not all(limit.try_spend(who) for limit, who in applicable):
            raise self.validation_error("too_many_login_attempts")
        user = super().authenticate(request, **credentials)
        if user:
            for limit, who in applicable:
                limit.refund(who)
        return user

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse | None:
        """Every way to log in comes through here: a password, a card, a device or a sign-on."""
        if not getattr(request, "has_signed_on", False) and identities.must_sign_on(request, user):
            raise Refusal(Reason.SIGN_ON_ONLY)
        response: HttpResponse | None = super().pre_login(request, user, **options)
        return response

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        if merging.mergeable_guest(request.session, Player.objects.get(user=user)):
            response["Location"] = reverse("merge_guest", query={"next": response["Location"]})
        response.set_signed_cookie(
            KNOWN_BROWSER_COOKIE,
            str(user.pk),
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    def logout(self, request: HttpRequest) -> None:
        merging.log_out(request)


def _limits_for_attempt(
    request: HttpRequest, typed: str, owner: User | None
) -> list[tuple[RateLimiter, object]]:
    """The limits that a login attempt counts against, each with the key to count under.

    The tightest is per browser, so that wrong passwords do not lock out others at one IP address.
    A program can pose as many browsers, so an address also has limits: per name, and in total.
    The browser that last logged in to the account is counted separately, so a guesser cannot lock
    it out. The key is the typed text, so a lockout does not reveal whose e-mail address it is.
    """
    address = request.META["REMOTE_ADDR"]
    browser = (address, request.COOKIES.get(settings.CSRF_COOKIE_NAME))
    applicable: list[tuple[RateLimiter, object]] = [(limits.GUESSES_PER_BROWSER, browser)]
    is_known = owner and request.get_signed_cookie(KNOWN_BROWSER_COOKIE, default=None) == str(
        owner.pk
    )
    applicable.append(
        (limits.GUESSES_PER_NAME, (names.name_key(typed), "known" if is_known else address))
    )
    if not is_known:
        applicable.append((limits.GUESSES_PER_ADDRESS, address))
    return applicable
