"""Codes from an authenticator app. allauth checks them, and its secrets are stored encrypted."""

import secrets
from base64 import b32encode, urlsafe_b64decode, urlsafe_b64encode

import segno
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from fliperama.services.accounts import allauth_internals
from fliperama.services.accounts.models import User

NONCE_BYTES = 12
WRONG_CODE = _("That code is wrong or already used. Type the one that the app shows now.")


class TotpAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": WRONG_CODE}

    def encrypt(self, text: str) -> str:
        nonce = secrets.token_bytes(NONCE_BYTES)
        return urlsafe_b64encode(nonce + _cipher().encrypt(nonce, text.encode(), None)).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            encrypted = urlsafe_b64decode(encrypted_text)
            return (
                _cipher().decrypt(encrypted[:NONCE_BYTES], encrypted[NONCE_BYTES:], None).decode()
            )
        except (InvalidTag, ValueError):  # The secret key has changed, so no code may match.
            return new_secret()


def new_secret() -> str:
    """160 random bits in Base32, which is what authenticator apps expect."""
    return b32encode(secrets.token_bytes(20)).decode()


def new_encrypted_secret() -> str:
    """A new secret, encrypted so that a form can carry it in a hidden field."""
    return TotpAdapter().encrypt(new_secret())


def decrypt(encrypted: str) -> str:
    return TotpAdapter().decrypt(encrypted)


def qr_code(user: User, secret: str) -> str:
    code = segno.make_qr(TotpAdapter().build_totp_url(user, secret))
    return code.svg_inline(omitsize=True, light="#fff")


def is_on(user: User) -> bool:
    return bool(TotpAdapter().is_mfa_enabled(user))


@transaction.atomic
def turn_on(user: User, secret: str) -> None:
    turn_off(user)
    allauth_internals.activate_totp(user, secret)


def turn_off(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()


def _cipher() -> AESGCM:
    return AESGCM(salted_hmac("fliperama.accounts.totp", "key", algorithm="sha256").digest())
