"""Links that the host can get without a login: for the first admin, and to reset a password."""

import secrets

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from fliperama.bus import handles
from fliperama.contracts.accounts import OfferSetup
from fliperama.services.accounts.hashing import digest_of
from fliperama.services.accounts.models import AccessPolicy, User


@handles(OfferSetup)
@transaction.atomic
def offer_setup(request: OfferSetup) -> str | None:
    policy = AccessPolicy.locked()
    if User.objects.admins().exists():
        return None
    token = secrets.token_urlsafe(24)
    policy.setup_hash = digest_of(token)
    policy.save()
    return f"/accounts/setup/{token}/"


def is_valid_setup_token(policy: AccessPolicy, token: str) -> bool:
    is_right = secrets.compare_digest(policy.setup_hash, digest_of(token))
    return is_right and not User.objects.admins().exists()


def reset_path(user: User) -> str:
    """The link stops working once the user's password or e-mail changes, or they log in."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset_password", args=[user_id, default_token_generator.make_token(user)])
