"""Where our rules for names and logins differ from allauth's."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.accounts import limits, merging, names
from fliperama.services.accounts.models import Door, Player, User

KNOWN_COOKIE = f"{settings.COOKIE_PREFIX}known"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("Another player has that name. Pick a different one."),
        "username_password_mismatch": _("That name and password do not match. Try again."),
        "too_many_login_attempts": _("Too many wrong tries. Wait five minutes and try again."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Door.current().admits_signups

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = names.clean_name(username)
        if not shallow and User.objects.named(username):
            raise self.validation_error("username_taken")
        return username

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """`authenticate` does the counting."""

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        # SQLite's idea of letter case ends at ASCII, and JOÃO is the same player as João.
        typed = credentials.get("email") or credentials.get("username", "")
        owner = User.objects.named(typed) or User.objects.filter(email=typed.lower()).first()
        # Given an address as well, allauth would hash twice for a known one, which shows in time.
        credentials.pop("email", None)
        credentials["username"] = owner.username if owner else typed
        # A try counts as wrong until it proves right, so tries in parallel gain nothing.
        counts = _guess_counts(request, typed, owner)
        if not all(limit.try_spend(who) for limit, who in counts):
            raise self.validation_error("too_many_login_attempts")
        user = super().authenticate(request, **credentials)
        if user:
            for limit, who in counts:
                limit.refund(who)
        return user

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        if merging.on_offer(request.session, Player.objects.get(user=user)):
            response["Location"] = reverse("merge_guest", query={"next": response["Location"]})
        response.set_signed_cookie(
            KNOWN_COOKIE,
            str(user.pk),
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    def logout(self, request: HttpRequest) -> None:
        merging.log_out(request)


def _guess_counts(
    request: HttpRequest, typed: str, owner: User | None
) -> list[tuple[RateLimiter, object]]:
    """Wrong passwords stop the browser that typed them, and not the others at its address.

    A program can pose as many browsers, so an address has ceilings too: for each name, and in all.
    A browser that last logged in as the name is counted apart, where no guesser uses up its tries.
    The count follows what was typed, so being stopped does not show whose an e-mail address is.
    """
    address = request.META["REMOTE_ADDR"]
    browser = (address, request.COOKIES.get(settings.CSRF_COOKIE_NAME))
    counts: list[tuple[RateLimiter, object]] = [(limits.GUESSES_PER_BROWSER, browser)]
    is_known = owner and request.get_signed_cookie(KNOWN_COOKIE, default=None) == str(owner.pk)
    counts.append(
        (limits.GUESSES_PER_NAME, (names.name_key(typed), "known" if is_known else address))
    )
    if not is_known:
        counts.append((limits.GUESSES_PER_ADDRESS, address))
    return counts
