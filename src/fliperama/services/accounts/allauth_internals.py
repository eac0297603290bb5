"""Every private name of allauth that we use. pyproject.toml pins its minor version for these.

allauth's public way to turn TOTP on is a form that keeps the secret unencrypted in the session.
"""

from allauth.mfa.totp.internal.auth import TOTP, validate_totp_code

from fliperama.services.accounts.models import User


def is_valid_totp_code(secret: str, code: str) -> bool:
    return bool(validate_totp_code(secret, code))


def activate_totp(user: User, secret: str) -> None:
    TOTP.activate(user, secret)
