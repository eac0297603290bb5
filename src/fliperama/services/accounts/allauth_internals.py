"""Every private name of allauth that we use. pyproject.toml pins its minor version for these.

allauth's public way to turn TOTP on is a form that keeps the secret unencrypted in the session.
"""

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, validate_totp_code
from django.db import transaction
from django.db.models import QuerySet

from fliperama.services.accounts.models import User


def is_valid_totp_code(secret: str, code: str) -> bool:
    return bool(validate_totp_code(secret, code))


def activate_totp(user: User, secret: str) -> None:
    TOTP.activate(user, secret)


@transaction.atomic
def new_recovery_codes(user: User) -> list[str]:
    _recovery_codes_of(user).delete()
    return list(RecoveryCodes.activate(user).get_unused_codes())


def count_recovery_codes(user: User) -> int:
    return sum(len(RecoveryCodes(each).get_unused_codes()) for each in _recovery_codes_of(user))


def _recovery_codes_of(user: User) -> "QuerySet[Authenticator]":
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES)  # type: ignore[no-any-return]
